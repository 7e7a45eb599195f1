import { expect, test } from 'vitest';
import { unblockTeams } from '../../../src/app/user-actions/lasting-answers';
import { useOwnSettings } from '../../../src/app/user-actions/teams';
import { raiseBudget } from '../../../src/team/budget';
import { call } from '../../support/script.mjs';
import { notesIn, windowWith } from '../teams/windows.mjs';

const STRICT = { permissions: 'ask', budget: { requests: 10, cost: 2 }, prices: { 'test/scripted': { request: 1 } } };
const LOOSE = { permissions: 'auto', budget: { requests: 900 }, prices: {} };

/** Ends the process, and runs its team in another. */
async function moveTo(rig, runner, settings) {
  const { id } = rig.team;
  const next = await rig.restart({ runner, settings });
  await next.teams.reopen(id);
  return next;
}

test.for([
  ['window', STRICT, 'command', LOOSE, STRICT],
  ['window', LOOSE, 'background', STRICT, STRICT],
  ['command', STRICT, 'window', LOOSE, STRICT],
  ['command', STRICT, 'command', LOOSE, STRICT],
  ['window', STRICT, 'window', LOOSE, LOOSE],
])('a team of a %s with %j, run by a %s with %j, has %j', async ([runner, settings, next, theirs, expected]) => {
  const { rig } = await windowWith([], { runner, settings });
  const { permissions, budget, prices } = (await moveTo(rig, next, theirs)).team.env.settings();
  expect({ permissions, budget, prices }).toEqual(expected);
});

test.for([
  ['window', 'window', 'edit', [expect.stringMatching(/left the sandbox.*"edit".*the check now run with your rights/)]],
  ['window', 'background', 'sandbox', []],
  ['command', 'window', 'sandbox', []],
])('a sandboxed team of a %s, run by a %s with edit, carries %s', async ([runner, next, carried, told]) => {
  const { rig } = await windowWith([], { runner, settings: { permissions: 'sandbox' } });
  const { team } = await moveTo(rig, next, { permissions: 'edit' });
  expect([team.state.carried.permissions, notesIn(team)]).toEqual([carried, told]);
});

test('filling a gap in its settings does not take a team out of the sandbox', async () => {
  const { rig } = await windowWith([], { runner: 'command', settings: { permissions: 'sandbox' } });
  const settings = { ...rig.team.state.carried, isIncomplete: true };
  await rig.team.commit('muster', (change) => change.emit({ type: 'settings-carried', settings }));
  const { permissions, isIncomplete } = (await moveTo(rig, 'window', { permissions: 'edit' })).team.state.carried;
  expect([permissions, isIncomplete]).toEqual(['sandbox', undefined]);
});

test('a team carries the latest settings of the editor, and has them again after a stricter command', async () => {
  const { rig } = await windowWith([], { settings: STRICT });
  Object.assign(rig.settings, LOOSE);
  await unblockTeams(rig.muster);

  const loose = await moveTo(rig, 'command', LOOSE);
  expect(loose.team.env.settings()).toMatchObject({ ...LOOSE, tightened: [] });
  const back = await moveTo(await moveTo(loose, 'command', STRICT), 'window', LOOSE);
  expect(back.team.env.settings()).toMatchObject(LOOSE);
});

test.for([
  ['an edit', call('write_file', { path: 'new', content: '' })],
  ['a command', call('run_command', { command: 'touch new' })],
])('a looser process asks before %s, until the user gives the team its settings', async ([, made]) => {
  const script = ({ step }) => (step === 0 ? made : 'Done.');
  const strict = { permissions: 'ask' };
  const window = await moveTo(
    (await windowWith([], { runner: 'command', settings: strict, script })).rig,
    'window',
    LOOSE,
  );
  expect(window.team.settings().tightened.map(({ key }) => key)).toEqual(['permissions', 'budget.requests']);
  await window.ok('spawn_teammate', { name: 'ann', prompt: 'Go.' });
  await window.until(({ approvals }) => approvals.size > 0);

  await useOwnSettings(window.muster, window.team);
  await window.ok('spawn_teammate', { name: 'bob', prompt: 'Go.' });

  await window.until(({ members }) => members.get('bob').lastTurn);
  expect(window.read('new')).toBe('');
  expect((await moveTo(window, 'command', LOOSE)).team.settings()).toMatchObject(LOOSE);
});

test('a carried budget pauses the team in a looser process, where the user can raise it', async () => {
  const script = ({ step }) => (step < 3 ? call('list_teammates') : 'Done.');
  const { rig } = await windowWith([], { runner: 'command', settings: { budget: { requests: 2 } }, script });
  const window = await moveTo(rig, 'window', LOOSE);
  await window.ok('spawn_teammate', { name: 'ann', prompt: 'Look around.' });
  await window.until(({ pause }) => pause?.cause === 'budget');
  expect(window.requests).toHaveLength(2);

  const { team } = window;
  await team.commit('user', (change) => raiseBudget(change, team.env.settings().budget));

  await window.until(({ budget }) => budget.used.requests === 4);
});
