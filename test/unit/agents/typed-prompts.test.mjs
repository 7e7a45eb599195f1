// What the user does at an agent's own terminal, on a host whose side the test plays.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reseatLead, seatAgentLead } from '../../../src/engine/goals';
import { eventNotification, shutdownNotification } from '../../../src/presentation/notifications';
import { openOwnHost } from '../../support/agents/own-host.mjs';
import { git, initRepository } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { contents } from '../../support/stage.mjs';

const isIdle = (name) => (state) => !state.working.has(state.members.get(name));

async function leadWithNoGoal(options, choice) {
  const stage = await openOwnHost(options);
  await seatAgentLead(stage.teams, 'own', choice);
  const seat = await stage.next('seat');
  seat.ready();
  return { stage, seat };
}

const inRepository = (files, settings) => ({
  root: initRepository(scratchFolder(files)),
  settings: { worktreeFolder: scratchFolder(), ...settings },
});

/** ann has taken the mail that starts task-1, and the user has then typed to her. */
async function toldToAsk() {
  const stage = await openOwnHost();
  const seat = await stage.seat('ann');
  seat.ready();
  await stage.add({ owner: 'ann' });
  (await stage.next('delivery')).take();
  seat.prompted({ id: 'a', text: 'wait, ask me first' });
  await stage.until(() => stage.inbox('ann').length === 2);
  return { stage, seat };
}

test('a line to a lead at rest is a goal with its own budget and report, and one in mid-goal joins it', async () => {
  const { stage, seat } = await leadWithNoGoal({}, { model: 'its/own', thinking: 'high' });
  const { state } = stage.team;
  expect([seat.member, state.goals]).toMatchObject([{ model: 'its/own', thinking: 'high' }, []]);
  for (const [index, text] of ['first', 'second'].entries()) {
    seat.prompted({ id: text, text });
    seat.working();
    seat.prompted({ id: `more ${text}`, text: 'and be brief' });
    seat.prompted({ id: `more ${text}`, text: 'and be brief' });
    seat.idle(`Did the ${text}.`);
    await stage.until(({ goals }) => goals[index]?.report !== undefined);
  }

  expect(state.goals).toMatchObject([
    { text: 'first', report: 'Did the first.' },
    { text: 'second', report: 'Did the second.' },
  ]);
  expect(contents(stage.inbox('lead'))).toEqual(['first', 'and be brief', 'second', 'and be brief']);
  expect([state.budget.used.requests, stage.happened.delivery]).toEqual([1, []]);
  // The answer is on the user's screen already.
  expect(eventNotification(stage.team, { type: 'goal-finished' }, {})).toBeUndefined();
});

test('a lead that is gone comes back with its model, its thinking level and its session, and no goal', async () => {
  const { stage, seat } = await leadWithNoGoal({}, { model: 'its/own', thinking: 'high' });
  await seat.remember({ session: 'abc' });
  seat.failed('It is not logged in.');
  await stage.until(({ members }) => members.get('lead').life === 'failed');
  await reseatLead(stage.team);
  expect(await stage.next('seat')).toMatchObject({
    member: { model: 'its/own', thinking: 'high' },
    notes: { session: 'abc' },
  });
  expect([stage.team.state.goals, stage.needs()]).toEqual([[], []]);
});

test('a line of any length is kept, cut to what a message holds', async () => {
  const { stage, seat } = await leadWithNoGoal();
  seat.prompted({ id: 'a', text: '€'.repeat(300_000) });
  await stage.until(({ goals }) => goals.length === 1);
  expect(stage.inbox('lead')[0].content).toMatch(/^€{64000}\n\[Cut here/);
});

test('a teammate that stops in mid-task to answer the user gets no reminder, and waits for them', async () => {
  const { stage, seat } = await toldToAsk();
  seat.idle('May I rename it?');
  await stage.until(isIdle('ann'));
  expect(stage.inbox('ann').slice(1)).toMatchObject([{ from: 'user', content: 'wait, ask me first', state: 'seen' }]);
  expect(stage.needs()).toMatchObject([{ kind: 'question', message: { from: 'ann', content: 'May I rename it?' } }]);
  expect(stage.inbox('lead')).toEqual([]);

  seat.prompted({ id: 'b', text: 'yes' });
  await stage.until(({ questions }) => questions.size === 0);
  seat.idle('');
  const { text } = await stage.next('delivery');
  expect(text).toContain('Report to the lead now.');
  expect(text).not.toContain('No human');
});

test("the user's line answers no request for approval", async () => {
  const { stage, seat } = await toldToAsk();
  void seat.ask({ kind: 'command', subject: 'rm -r src', reason: 'It asks.' });
  await stage.until(({ approvals }) => approvals.size === 1);
  seat.prompted({ id: 'b', text: 'Yes, I allow approval-1.' });
  await stage.until(() => stage.inbox('ann').length === 3);
  expect(stage.needs()).toMatchObject([{ kind: 'approval' }]);
});

test('while the question on setup and check waits, the lead is not taken to leave its mail lying', async () => {
  const minutes = [];
  const sleep = (ms, signal) => new Promise(() => ms === 60_000 && minutes.push(signal));
  const stage = await openOwnHost({ ...inRepository({ 'go.mod': '' }, { projectCommands: undefined }), sleep });
  await stage.goal('the goal', { host: 'own' });
  await stage.shows('lead', 'your answer on setup and check');
  await stage.ok('list_teammates');
  expect(minutes.filter(({ aborted }) => !aborted)).toEqual([]);
});

test('the user is told where the work went when the lead shuts the team down', async () => {
  const { stage, seat } = await leadWithNoGoal(inRepository({ 'a.txt': 'a' }));
  const { team } = stage;
  seat.prompted({ id: 'a', text: 'Write b, then shut down.' });
  await seat.prepareTurn();
  writeFileSync(join(seat.cwd, 'b.txt'), 'b');
  const told = new Promise((resolve) =>
    team.onCommit(
      (events) => events.some(({ type }) => type === 'team-archived') && resolve(shutdownNotification(team)),
    ),
  );
  await stage.ok('team_shutdown', {}, { as: 'lead' });

  const { level, text } = await told;
  const [, branch] = /^The lead has shut down Own Agent team\. .* is saved as the branch (\S+)\.$/.exec(text);
  expect([level, git(stage.root, 'show', `${branch}:b.txt`)]).toEqual(['warning', 'b']);
});

test.for([
  [[], false],
  [undefined, true],
])('with the models %j, whether an agent is offered subagents and their jobs is %s', async ([models, isOffered]) => {
  const { seat } = await leadWithNoGoal({ models });
  const { url, token } = seat.gateway;
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
  const listed = await response.text();
  expect(listed).toContain('"name":"spawn_teammate"');
  for (const name of ['subagent', 'job_output', 'job_kill'])
    expect(listed.includes(`"name":"${name}"`), name).toBe(isOffered);
});
