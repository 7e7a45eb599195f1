import { expect, test } from 'vitest';
import { answerApproval } from '../../../src/team/members/approvals';
import { call } from '../../support/script.mjs';
import { annCalls, openGoal, openTeam } from '../../support/stage.mjs';

const NO_PROGRESS = { timedOut: false, noProgress: true, changes: [] };
const TIMED_OUT = { timedOut: true, noProgress: false, changes: [] };
const news = (...changes) => ({ timedOut: false, noProgress: false, changes });

/** Ann is in a request that the test holds. */
async function busyTeam() {
  const stage = await openTeam();
  await stage.send('bob', 'ann', 'go');
  return [stage, await stage.asked('ann')];
}

test.for([
  [
    'mail for the caller',
    (stage) => stage.send('bob', 'lead', 'hi', { delivery: 'quiet' }),
    { kind: 'mail', id: 'msg-2' },
  ],
  ['a task', (stage) => stage.add({}, 'bob'), { kind: 'task', id: 'task-1' }],
  ['a member coming to rest', (stage, request) => stage.answer(request, 'Done.'), { kind: 'member', id: 'ann' }],
])('a wait ends with %s, and reports it once', async ([, cause, change]) => {
  const [stage, request] = await busyTeam();
  const wait = stage.ok('wait_agent');
  await cause(stage, request);
  expect(await wait).toEqual(news(change));
  void stage.elapse(30_000);
  expect((await stage.ok('wait_agent')).changes).toEqual([]);
});

test('what changed between two waits is not missed, also over a restart', async () => {
  const first = await openTeam();
  await first.add({}, 'ann');
  await first.ok('wait_agent');
  await first.add({}, 'ann');
  expect(await (await first.restart()).ok('wait_agent')).toEqual(news({ kind: 'task', id: 'task-2' }));
});

test("the caller's own changes and others' mail do not end a wait, but its timeout does", async () => {
  const [stage] = await busyTeam();
  const wait = stage.ok('wait_agent', { timeout_ms: 10_000 });
  await stage.add();
  await stage.send('ann', 'bob', 'hi', { delivery: 'quiet' });
  await stage.elapse(10_000);
  expect(await wait).toEqual(TIMED_OUT);
});

test('with everyone at rest it is noProgress at once', async () => {
  expect(await (await openTeam()).ok('wait_agent')).toEqual(NO_PROGRESS);
});

test('two members that wait for each other both hear noProgress, and so does the lead mid-wait', async () => {
  const stage = await openTeam(['ann', 'bob'].map((name) => ({ name, prompt: 'go' })));
  const lead = stage.ok('wait_agent');
  await stage.say('ann', call('wait_agent'));
  await stage.shows('ann', 'the team');
  expect(stage.member('ann').status).toBe('waiting');
  await stage.say('bob', call('wait_agent'));
  for (const name of ['ann', 'bob']) expect((await stage.asked(name)).results[0].value).toEqual(NO_PROGRESS);
  expect(await lead).toEqual(NO_PROGRESS);
});

test('a running job is progress', async () => {
  const stage = await openTeam();
  await stage.ok('subagent', { description: 'dig', prompt: 'dig' });
  const wait = stage.ok('wait_agent');
  await stage.say('lead.1', 'Gold.');
  expect(await wait).toEqual(news({ kind: 'mail', id: 'msg-2' }));
});

test('a wait can be cancelled', async () => {
  const [stage] = await busyTeam();
  const aborter = new AbortController();
  const wait = stage.refused('wait_agent', {}, { signal: aborter.signal });
  await stage.ok('list_teammates');
  aborter.abort();
  expect((await wait).code).toBe('CANCELLED');
});

test("the user's wait counts a working lead as progress, and ends with the user's own mail", async () => {
  const stage = await openGoal();
  const wait = stage.ok('wait_agent', {}, { as: 'user' });
  await stage.answer(stage.planning, call('send_message', { recipient: 'user', content: 'Which?' }));
  expect(await wait).toEqual(news({ kind: 'mail', id: 'msg-2' }));
});

test.for(['user', 'lead'])('a wait from outside as %s takes no news from a hosted lead', async (as) => {
  const stage = await openGoal();
  await stage.add({}, 'ann');
  const expected = news({ kind: 'task', id: 'task-1' });
  expect(await stage.ok('wait_agent', {}, { as })).toEqual(expected);
  void stage.elapse(30_000);
  expect(await stage.ok('wait_agent', {}, { as })).toEqual(TIMED_OUT);

  await stage.answer(stage.planning, call('wait_agent'));
  expect((await stage.asked('lead')).results[0].value).toEqual(expected);
});

test('the wait of a model session does not time out while the team waits only for the user', async () => {
  const stage = await annCalls(call('run_command', { command: 'echo asked' }));
  await stage.until(({ approvals }) => approvals.size === 1);
  await stage.send('ann', 'bob', 'wait for me');
  await stage.say('bob', call('wait_agent'));
  await stage.elapse(30_000);
  await stage.ok('list_teammates');
  await stage.ok('team_task_list');
  expect(stage.team.state.members.get('bob').openCalls).toHaveLength(1);

  await stage.team.commit('user', (change) => answerApproval(change, 'approval-1', false));
  expect((await stage.asked('bob')).results[0].value).toMatchObject({ timedOut: true });
});
