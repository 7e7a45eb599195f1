import { expect, test } from 'vitest';
import { unblockTeams } from '../../../src/app/user-actions/lasting-answers';
import { resumeTeam } from '../../../src/app/user-actions/teams';
import { questionsOf } from '../../../src/presentation/questions';
import { startRig } from '../../support/rig.mjs';

/** A rig on settings as a user writes them. `change` replaces them. */
async function start(written, options) {
  let listener;
  const settings = { get: (key) => ({ user: written[key] }), onChange: (given) => void (listener = given) };
  const rig = await startRig({ surroundings: { settings }, ...options });
  function change(values) {
    written = values;
    listener();
    return unblockTeams(rig.muster);
  }
  return { rig, change };
}

test('a budget in quotes pauses the team with its cause, also after Resume, until it is mended', async () => {
  const { rig, change } = await start({ 'budget.cost': '0.02' });
  const team = await rig.goal('Go.');
  await rig.until(({ pause }) => pause);
  expect(questionsOf(team)).toMatchObject([
    {
      kind: 'invalid-setting',
      sentence: expect.stringContaining('muster.budget.cost must be a number, without quotes'),
    },
  ]);
  await resumeTeam(team);
  await rig.until(({ pause }) => pause);
  await change({ 'budget.cost': -1 });
  expect([team.state.pause.detail, rig.requests]).toEqual([expect.stringContaining('must be more than 0'), []]);

  const shown = [];
  team.onCommit(() => shown.push(...questionsOf(team).map(({ sentence }) => sentence)));
  await change({ 'budget.cost': 0.02 });
  await rig.rest();
  expect([team.state.goals[0].report, shown]).toEqual(['Done.', []]);
});

test("a command's team carries the values that were valid, and then the mended ones, but no stand-in", async () => {
  const written = { permissions: 'Auto', 'budget.requests': '900', 'budget.tokens': 50_000 };
  const { rig, change } = await start(written, { runner: 'command' });
  const team = await rig.goal('Go.');
  await rig.until(({ pause }) => pause);
  await change({ permissions: 'edit', 'budget.requests': 900 });
  await rig.rest();
  await change({ permissions: 'auto', 'budget.requests': 2000 });
  expect(team.settings()).toMatchObject({ permissions: 'edit', budget: { requests: 900, tokens: 50_000 } });
});
