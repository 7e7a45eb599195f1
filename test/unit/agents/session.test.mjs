import { once } from 'node:events';
import { expect, test } from 'vitest';
import { budgetParts } from '../../../src/presentation/spending';
import { moveMembers } from '../../../src/engine/profiles/model-choice';
import { answerApproval } from '../../../src/team/members/approvals';
import { release } from '../../../src/team/members/loops';
import { leadOf } from '../../../src/team/model/state';
import { interrupt } from '../../../src/team/members/turn-endings';
import { openOwnHost } from '../../support/agents/own-host.mjs';
import { modelInfo } from '../../support/engine.mjs';
import { call } from '../../support/script.mjs';

const status = (stage, name) => expect.poll(() => stage.member(name).status, { timeout: 10_000 });
const contents = (stage, name) => stage.inbox(name).map(({ content }) => content);

/** ann, on the host, has taken the mail that starts task-1. */
async function working(options) {
  const stage = await openOwnHost(options);
  const seat = await stage.seat('ann');
  seat.ready();
  await stage.add({ owner: 'ann' });
  (await stage.next('delivery')).take();
  await stage.until(() => stage.inbox('ann')[0].state === 'delivered');
  return { stage, seat };
}

test('mail is delivered only once the agent has it, and seen once its turn has ended', async () => {
  const stage = await openOwnHost();
  const seat = await stage.seat('ann', {
    prompt: 'Look.',
    instructions: 'Be brief.',
    model: 'its/own',
    thinking: 'high',
  });
  expect(seat.prompt).toMatch(/Your name is ann\.[^]*Be brief\./);
  expect(stage.member('ann')).toMatchObject({ status: 'starting', model: 'its/own', thinkingApplied: true });

  seat.ready();
  const delivery = await stage.next('delivery');
  expect(delivery.text).toBe('<message id="msg-1" from="lead">\nLook.\n</message>');
  expect(stage.inbox('ann')[0].state).toBe('queued');
  delivery.take();
  seat.idle('Nothing found.');
  await stage.rest();

  expect(stage.inbox('ann')[0].state).toBe('seen');
  expect(stage.inbox('lead')).toMatchObject([{ from: 'ann', content: 'Nothing found.' }]);
  expect(stage.team.state.budget.used.requests).toBe(1);
});

test.for([true, false])('with steers %s, mail in mid-turn arrives then or at its end', async (steers) => {
  const { stage, seat } = await working({ steers });
  await stage.send('lead', 'ann', 'Also this.');
  if (!steers) {
    await stage.ok('list_teammates');
    expect(stage.happened.delivery).toEqual([]);
    seat.idle('');
  }
  expect((await stage.next('delivery')).text).toContain('Also this.');
  expect(stage.team.state.budget.used.requests).toBe(steers ? 1 : 2);
});

test('a turn that the user starts in the agent, and a dialog with no turn, show as they are', async () => {
  const stage = await openOwnHost();
  const seat = await stage.seat('ann');
  seat.waiting('the trust dialog');
  await stage.shows('ann', 'the trust dialog');
  expect(stage.member('ann').status).toBe('waiting');
  seat.working('reading');
  await status(stage, 'ann').toBe('working');
  seat.idle('Just chatting.');
  await status(stage, 'ann').toBe('idle');
  expect(stage.inbox('lead')).toEqual([]);
});

test('mail that an agent never picks up shows as undelivered, and its sender is told once', async () => {
  const stage = await openOwnHost();
  (await stage.seat('ann')).ready();
  await stage.send('lead', 'ann', 'Hello?');
  const delivery = await stage.next('delivery');
  await stage.elapse(60_000);
  await stage.until(() => stage.inbox('lead').length > 0);
  await stage.send('lead', 'ann', 'Still there?');

  expect(stage.member('ann')).toMatchObject({
    status: 'waiting',
    activity: expect.stringContaining('undelivered'),
    unread: 2,
  });
  expect(contents(stage, 'lead')).toEqual([expect.stringContaining('Mail to ann is still undelivered')]);
  delivery.take();
  await status(stage, 'ann').toBe('working');
});

test('an interrupt ends the turn at once, and new mail waits until the agent has stopped', async () => {
  const { stage, seat } = await working();
  await stage.ok('interrupt_agent', { target: 'ann' });
  const interrupt = await stage.next('interrupt');
  seat.idle('Half a thought');
  await stage.send('lead', 'ann', 'Do this instead.');
  expect(stage.happened.delivery).toEqual([]);

  interrupt.finish();
  expect((await stage.next('delivery')).text).toContain('Do this instead.');
  expect(stage.inbox('lead')).toEqual([]);
  expect(stage.task('task-1').status).toBe('in_progress');
});

test('what an agent had said when it was interrupted stays in its transcript', async () => {
  const { stage, seat } = await working();
  const ann = stage.team.state.members.get('ann');
  seat.said('Half a thought');
  await expect.poll(() => stage.team.activities.streamedBy(ann)).toBe('Half a thought');
  await stage.ok('interrupt_agent', { target: 'ann' });
  (await stage.next('interrupt')).finish();
  await stage.until(() => ann.transcript.at(-1).kind === 'reply');
  expect(ann.transcript.at(-1)).toMatchObject({ text: 'Half a thought', isInterrupted: true });
});

test('an agent that will not stop is forced after 10 s', async () => {
  const { stage } = await working();
  const stopped = stage.stop('ann');
  await stage.next('interrupt');
  await stage.elapse(10_000);
  expect((await stopped).member.status).toBe('stopped');
});

test('a failure frees its task, keeps its mail, and tells the lead once', async () => {
  const { stage, seat } = await working();
  await stage.send('lead', 'ann', 'Unread.');
  (await stage.next('delivery')).refuse(new Error('It is not logged in.'));
  await status(stage, 'ann').toBe('failed');
  seat.failed('Again.');

  expect((await stage.ok('team_task_get', { task_id: 'task-1' })).task).toMatchObject({
    status: 'pending',
    owner: 'anyone',
  });
  expect(stage.inbox('ann').at(-1)).toMatchObject({ content: 'Unread.', state: 'queued' });
  expect(contents(stage, 'lead')).toEqual([expect.stringContaining('ann has failed: It is not logged in.')]);
});

test("its requests wait in the user's queue, side by side, until they are answered or the turn ends", async () => {
  const { stage, seat } = await working();
  const asked = ['one', 'two', 'three'].map((subject) => seat.ask({ kind: 'command', subject, reason: 'It asks.' }));
  await stage.until(({ approvals }) => approvals.size === 3);
  await stage.team.commit('user', (change) => answerApproval(change, 'approval-2', true));
  await stage.team.commit('user', (change) => answerApproval(change, 'approval-1', false));
  await Promise.all(asked.slice(0, 2));
  expect(stage.member('ann').activity).toBe('approval: three');
  await stage.ok('interrupt_agent', { target: 'ann' });

  expect(await Promise.all(asked)).toEqual([false, true, false]);
  expect(stage.needs().filter(({ kind }) => kind === 'approval')).toEqual([]);
});

test('an agent is not asked about a command that is allowed, unless all that is known of it is its title', async () => {
  const { stage, seat } = await working();
  const request = { kind: 'command', subject: 'git status', reason: 'It asks.' };
  expect(await seat.ask({ ...request, reach: { line: 'git status' } })).toBe(true);
  void seat.ask(request);
  await stage.until(({ approvals }) => approvals.size === 1);
});

test('an agent cannot be spawned in plan mode, or moved to another model', async () => {
  const { stage } = await working();
  const { host } = stage.member('ann');
  const spawn = { name: 'bob', host, plan_mode_required: true };
  expect(await stage.refuses('HOST_UNAVAILABLE', 'spawn_teammate', spawn)).toContain('plan');
  const moved = moveMembers(stage.team, [stage.team.state.members.get('ann')], 'scripted');
  await expect(moved).rejects.toMatchObject({ code: 'HOST_UNAVAILABLE' });
});

test("an agent's turn shows as not metered", async () => {
  const { stage } = await working();
  expect(budgetParts(stage.team)).toEqual(['1 of 500 requests', '1 agent turn not metered']);
});

test('an agent that only answers mail is held before its next turn, and gets that mail once it may go on', async () => {
  const stage = await openOwnHost({ settings: { maxExchanges: 1 } });
  (await stage.seat('ann')).ready();
  await stage.ok('spawn_teammate', { name: 'bob', host: 'model' });
  await stage.send('ann', 'bob', 'Thanks.');
  await stage.send('bob', 'ann', 'Welcome.');
  await stage.until(({ members }) => members.get('ann').hold);
  expect(stage.happened.delivery).toEqual([]);
  await stage.team.commit('user', (change) => release(change, change.state.members.get('ann')));
  expect((await stage.next('delivery')).text).toContain('Welcome.');
});

test('a spent budget starts no turn on an agent', async () => {
  const { stage, seat } = await working({ settings: { budget: { requests: 1 } } });
  seat.idle('Not done.');
  await stage.until(({ pause }) => pause?.cause === 'budget');
  expect(stage.happened.delivery).toEqual([]);
});

test('after a restart an agent resumes when it is needed, with its notes, its role and the mail it may have lost', async () => {
  const { stage, seat } = await working();
  (await stage.seat('bob')).ready();
  await seat.remember({ session: 'abc' });
  const later = await stage.restart();
  await later.shows('ann', 'resume');
  expect(stage.happened.seat).toEqual([]);

  await later.resume();
  const resumed = await stage.next('seat');
  expect(resumed).toMatchObject({
    member: { name: 'ann' },
    notes: { session: 'abc' },
    prompt: seat.prompt,
    isRunning: false,
  });
  resumed.ready();
  expect((await stage.next('delivery')).text).toMatch(
    /id="msg-1"[^]*task-1 is yours[^]*restarted in the middle of a turn/,
  );
  expect(later.member('bob').status).toBe('idle');
});

test('a member keeps its host, and is refused what the host cannot do', async () => {
  const stage = await openOwnHost();
  await stage.seat('ann');
  expect(await stage.refuses('HOST_UNAVAILABLE', 'spawn_teammate', { name: 'bob', host: 'own', read_only: true })).toBe(
    'It cannot be restricted.',
  );
  await stage.refuses('HOST_UNAVAILABLE', 'spawn_teammate', { name: 'bob', host: 'own', context: 'fork' });
  await stage.stop('ann');
  await stage.refuses('NAME_TAKEN', 'spawn_teammate', { name: 'ann', host: 'model' });
});

test("the lead is told the hosts, and a model's name stays on the host that it was given for", async () => {
  const stage = await openOwnHost();
  await stage.goal('first');
  const planning = await stage.say('lead', call('spawn_teammate', { name: 'ann', host: 'own' }));
  expect(planning.messages[0].text).toContain('Installed hosts for teammates: model (Model session), own (Own Agent).');
  expect((await stage.next('seat')).member.model).toBeUndefined();

  await stage.goal('second', { newTeam: true, host: 'own' });
  const { members } = await stage.ok(
    'team_create',
    { team_name: 'led', default_model: 'opus', members: [{ name: 'a' }, { name: 'b', host: 'model' }] },
    { team: stage.team.id },
  );
  expect(members.map(({ host, model }) => [host, model])).toEqual([
    ['own', undefined],
    ['own', 'opus'],
    ['model', 'test/scripted'],
  ]);
});

test('what an agent reports just after an interrupt neither opens a turn nor finishes the goal', async () => {
  const stage = await openOwnHost();
  await stage.goal('the goal', { host: 'own' });
  const seat = await stage.next('seat');
  seat.ready();
  (await stage.next('delivery')).take();
  await stage.until(() => stage.inbox('lead')[0].state === 'delivered');

  const interrupted = stage.team.commit('user', (change) => interrupt(change, leadOf(change.state)));
  seat.working('one more tool');
  seat.idle('Half done.');
  await interrupted;
  (await stage.next('interrupt')).finish();
  await status(stage, 'lead').toBe('idle');

  expect(stage.team.state.budget.used.requests).toBe(1);
  expect(stage.needs()).toEqual([{ kind: 'stalled', openTasks: 0 }]);
});

test("the user's Escape in the agent is not sent back to end their next prompt", async () => {
  const { stage, seat } = await working();
  seat.interrupted();
  seat.working('the next prompt');
  await stage.shows('ann', 'the next prompt');
  await stage.ok('list_teammates');
  expect(stage.member('ann').status).toBe('working');
  expect(stage.happened.interrupt).toEqual([]);
});

test('an agent that ignores an interrupt fails after 30 s', async () => {
  const { stage } = await working();
  await stage.ok('interrupt_agent', { target: 'ann' });
  expect(stage.member('ann')).toMatchObject({ status: 'waiting', activity: 'its agent to stop' });
  await stage.elapse(30_000);
  await status(stage, 'ann').toBe('failed');
});

test('an interrupt of a member that is still starting leaves it able to start', async () => {
  const stage = await openOwnHost();
  const seat = await stage.seat('ann', { prompt: 'First.' });
  await stage.ok('interrupt_agent', { target: 'ann' });
  seat.ready();
  await stage.send('lead', 'ann', 'Second.');
  expect((await stage.next('delivery')).text).toMatch(/First\.[^]*Second\./);
});

test.for([
  ['its turn ends', ({ stage, seat }) => stage.update('ann', 'task-1', 'complete').then(() => seat.idle('Done.'))],
  ['the team is paused', ({ stage }) => stage.pause()],
])('quiet mail that the agent has not taken is withdrawn when %s', async ([, happen]) => {
  const { stage, seat } = await working();
  await stage.send('lead', 'ann', 'By the way.', { delivery: 'quiet' });
  const { signal } = await stage.next('delivery');
  await Promise.all([once(signal, 'abort'), happen({ stage, seat })]);
  expect(stage.inbox('ann').at(-1).state).toBe('queued');
});

test('a member that is brought back is not told again of the task that it lost', async () => {
  const { stage, seat } = await working();
  seat.failed(`It broke, with ${seat.gateway.token}.`);
  await status(stage, 'ann').toBe('failed');
  expect(stage.member('ann').error).toBe('It broke, with ….');
  await stage.update('lead', 'task-1', 'delete');

  (await stage.seat('ann', { prompt: 'Welcome back.' })).ready();
  const { text } = await stage.next('delivery');
  expect(text).toContain('Welcome back.');
  expect(text).not.toContain('is yours');
});

test("a provider's limit pauses the team and keeps the task, and resuming sets the agent going", async () => {
  const { stage, seat } = await working();
  seat.limited(`Usage limit reached for ${seat.gateway.token}`);
  await stage.until(({ pause }) => pause?.detail.includes('(Usage limit reached for …)'));
  expect(stage.task('task-1')).toMatchObject({ status: 'in_progress', owner: 'ann' });
  expect(stage.happened.delivery).toEqual([]);
  await stage.resume();
  expect((await stage.next('delivery')).text).toContain('Go on.');
});

test('stricter permissions start the agent anew before its next turn', async () => {
  const stage = await openOwnHost({ settings: { permissions: 'auto' } });
  (await stage.seat('ann')).ready();
  await status(stage, 'ann').toBe('idle');
  stage.settings.permissions = 'ask';
  await stage.send('lead', 'ann', 'Go.');

  const seat = await stage.next('seat');
  expect(seat.permissions).toBe('ask');
  expect(stage.happened.delivery).toEqual([]);
  seat.ready();
  expect((await stage.next('delivery')).text).toContain('Go.');
});

test('a lead that has failed can come back on another host, and one with no model is not told of any', async () => {
  const models = [];
  const stage = await openOwnHost({ models });
  await stage.goal('the goal', { host: 'own' });
  const seat = await stage.next('seat');
  expect(seat.prompt).toContain('Installed hosts for teammates: own (Own Agent).');
  seat.failed('It is not logged in.');
  await status(stage, 'lead').toBe('failed');

  models.push(modelInfo('test/scripted'));
  await stage.goal('go on', { host: 'model' });
  expect((await stage.asked('lead')).allMail.map(({ content }) => content)).toEqual(['the goal', 'go on']);
});
