import { expect, test } from 'vitest';
import { createApi } from '../../src/api';
import { outsideCaller } from '../../src/tools/outside-caller';
import { call } from '../support/script.mjs';
import { openGoal, openStage } from '../support/stage.mjs';

async function openApi(options) {
  const stage = await openStage(options);
  const muster = createApi(stage.muster);
  const team = await muster.createTeam({ name: 'typed', members: [{ name: 'ann' }, { name: 'bob', readOnly: true }] });
  return { stage, muster, team };
}

const tool = (more) => ({
  name: 'own',
  description: 'Its own.',
  inputSchema: { type: 'object' },
  run: () => ({ said: 'so' }),
  ...more,
});

test('an extension has as many teams as it likes, hears of their changes, and finds archived ones on request', async () => {
  const { muster, team } = await openApi({ settings: { disabledTools: ['team_shutdown'] } });
  const changed = new Set();
  muster.onDidChange((change) => changed.add(change.team));
  const other = await muster.createTeam({ name: 'other' });
  await other.dissolve();

  expect([...changed]).toEqual([other.id]);
  expect((await muster.teams()).map(({ id }) => id)).toEqual([team.id]);
  expect(await muster.teams({ archived: true })).toHaveLength(2);
  expect(await other.info()).toEqual({ id: other.id, name: 'other', status: 'archived' });
  await expect(other.pause()).rejects.toMatchObject({ code: 'READ_ONLY' });
  await expect(muster.createTeam({ name: 'bad', members: [{ name: 'a b' }] })).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
  });
});

test.each([null, undefined])("a member's field set to %s leaves what its template says", async (nothing) => {
  const { muster } = await openApi();
  const members = [{ name: 'security', description: nothing, model: nothing, readOnly: nothing }];
  const team = await muster.createTeam({ name: 'audit', template: 'review', members });
  expect(await team.members()).toContainEqual(
    expect.objectContaining({ name: 'security', description: 'Looks for ways to abuse the code.' }),
  );
  await expect(team.tasks.add({ subject: 'write', owner: 'security', writeScopes: ['src'] })).rejects.toThrow(
    'security is read-only',
  );
});

test('claim is false, not an error, for a task that is taken or blocked, and one of many claimants wins', async () => {
  const { team } = await openApi();
  const first = await team.tasks.add({ subject: 'first' });
  const second = await team.tasks.add({ subject: 'second', blockedBy: [first.id] });
  expect((await team.tasks.available()).map(({ id }) => id)).toEqual([first.id]);

  expect(await team.tasks.claim(second.id)).toBe(false);
  expect(await Promise.all(['ann', 'bob', 'lead'].map((as) => team.tasks.claim(first.id, { as })))).toEqual([
    true,
    false,
    false,
  ]);
  await expect(team.tasks.complete(first.id, 'no', { as: 'bob' })).rejects.toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await team.tasks.complete(first.id, 'yes', { as: 'ann' })).toMatchObject({
    status: 'completed',
    result: 'yes',
  });
  expect((await team.tasks.available()).map(({ id }) => id)).toEqual([second.id]);
  await expect(team.tasks.claim('task-9')).rejects.toMatchObject({ code: 'NOT_FOUND' });
});

test('receive drains, and waits for the first message, its timeout or the end of the team', async () => {
  const { stage, team } = await openApi();
  const waiting = team.messages.receive({ timeoutMs: Infinity });
  await team.messages.send('lead', 'one', { as: 'ann' });
  expect(await waiting).toMatchObject([{ from: 'ann', content: 'one', state: 'seen' }]);
  expect(await team.messages.receive()).toEqual([]);

  const [timed, endless] = [500, Infinity].map((timeoutMs) => team.messages.receive({ timeoutMs }));
  await stage.elapse(500);
  expect(await timed).toEqual([]);
  await team.dissolve();
  expect(await endless).toEqual([]);
});

test('waitAll lasts through a pause until every turn has ended', async () => {
  const { stage, team } = await openApi();
  await team.pause();
  expect(await team.broadcast('Go.')).toHaveLength(2);
  const [timed, whole] = [team.waitAll({ timeoutMs: 500 }), team.waitAll()];
  await stage.elapse(500);
  expect((await timed).timedOut).toBe(true);

  await team.resume();
  for (const name of ['ann', 'bob']) await stage.say(name, `${name} is done`);
  expect(await whole).toMatchObject({
    timedOut: false,
    members: [{}, { result: 'ann is done' }, { result: 'bob is done' }],
  });
});

test("an extension's tools reach the members that they fit, and its faults stop nobody", async () => {
  const { stage, muster, team } = await openApi();
  const throwing = () => {
    throw new Error('broken');
  };
  const registered = muster.registerMemberTools([
    tool(),
    tool({ name: 'picky', offeredTo: throwing }),
    tool({ name: 'faulty', run: throwing }),
  ]);
  expect(() => muster.registerMemberTools([tool({ name: 'fresh' }), tool({ name: 'send_message' })])).toThrow(
    'already a tool',
  );
  await team.broadcast('Go.');

  const ours = ({ tools }) => tools.filter((name) => ['own', 'picky', 'faulty', 'fresh'].includes(name));
  expect(ours(await stage.asked('bob'))).toEqual([]);
  expect(ours(await stage.say('ann', [call('own'), call('faulty')]))).toEqual(['own', 'faulty']);
  const next = await stage.asked('ann');
  expect(next.results.map(({ output }) => output)).toEqual([
    '{"said":"so"}',
    'INVALID_ARGUMENT: faulty failed: broken',
  ]);
  registered.dispose();
  await stage.answer(next, call('list_teammates'));
  expect(ours(await stage.asked('ann'))).toEqual([]);
});

test("agent mode can look at the user's team, but neither stops it nor hands its lead a subagent", async () => {
  const stage = await openGoal(['ann']);
  const own = stage.team;
  const asAgentMode = outsideCaller(async () => stage.teams, stage.toolbox, 'agent-mode');
  expect((await asAgentMode('list_teammates')).value.members).toHaveLength(2);
  expect((await asAgentMode('team_shutdown')).error.code).toBe('NO_TEAM');

  stage.teams.select(own);
  expect((await asAgentMode('subagent', { description: 'look', prompt: 'Look.' })).ok).toBe(true);
  expect(own.state.jobs.size).toBe(0);
  expect(stage.teams.selected).toBe(own);
});
