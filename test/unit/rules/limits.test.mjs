import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTask } from '../../../src/team/tasks/board';
import { sendMessage } from '../../../src/team/mail/mailbox';
import { modelInfo } from '../../support/engine.mjs';
import { openTeam } from '../../support/stage.mjs';

/** 256 KiB exactly, in half as many characters. */
const LARGEST = 'é'.repeat(128 * 1024);
const models = [modelInfo('test/vast', { maxInputTokens: 4_000_000 })];

/** Makes a change many times over in one commit. */
const fill = (stage, count, make) =>
  stage.team.commit('lead', (change) => {
    for (let index = 0; index < count; index++) make(change, index);
  });
const fillInbox = (stage, name, count) =>
  fill(stage, count, (change) => sendMessage(change, name, { content: 'old', delivery: 'quiet' }));

test.for([
  ['send_message', 'content', { recipient: 'ann' }],
  ['send_message', 'subject', { recipient: 'ann', content: 'x' }],
  ['broadcast_message', 'content', {}],
  ['followup_task', 'message', { target: 'ann' }],
  ['spawn_teammate', 'prompt', { name: 'cy' }],
  ['spawn_teammate', 'instructions', { name: 'cy' }],
  ['subagent', 'prompt', { description: 'd' }],
  ['assign_task', 'task_description', { member_name: 'ann' }],
  ['team_task_create', 'subject', {}],
  ['team_task_create', 'description', { subject: 's' }],
  ['team_task_update', 'result', { task_id: 'task-1', expected_revision: 2, action: 'complete' }],
])('%s takes a %s of 256 KiB, and not a byte more', async ([name, field, input]) => {
  const stage = await openTeam(['ann'], { models });
  await stage.update('lead', (await stage.add()).id, 'claim');
  await stage.refuses('LIMIT', name, { ...input, [field]: `${LARGEST}x` });
  await stage.ok(name, { ...input, [field]: LARGEST });
});

test('the board holds 10,000 tasks, and a chain of that length is dispatched', async () => {
  const stage = await openTeam(['ann']);
  await fill(stage, 9999, (change, index) =>
    createTask(change, { subject: 's', blockedBy: index > 1 ? [`task-${index}`] : [], owner: 'anyone' }),
  );
  expect(stage.member('ann').task).toBe('task-2');
  await stage.asked('ann');
  await stage.add();
  await stage.refuses('LIMIT', 'team_task_create', { subject: 'one too many' });
  await stage.refuses(
    'DEPENDENCY_CYCLE',
    'team_task_update',
    stage.change('task-2', 'set_dependencies', { blocked_by: ['task-9999'] }),
  );
});

test('a mailbox holds 10,000 undelivered messages, and a wakeup still gets through and drains it', async () => {
  const stage = await openTeam(['bob', 'ann'], {
    script: () => 'Read.',
    models: [modelInfo('test/wide', { maxInputTokens: 500_000 })],
  });
  await fillInbox(stage, 'ann', 9999);
  await stage.send('lead', 'ann', 'last', { delivery: 'quiet' });
  await stage.refuses('LIMIT', 'send_message', { recipient: 'ann', content: 'x', delivery: 'quiet' });
  await stage.refuses('LIMIT', 'broadcast_message', { content: 'x', delivery: 'quiet' });

  await stage.send('lead', 'ann', 'wake');
  await stage.rest();
  expect(stage.member('ann')).toMatchObject({ status: 'idle', unread: 0 });
  expect(stage.requests.map(({ mail }) => mail.length).reduce((sum, count) => sum + count)).toBe(10_001);
});

test('a stopped member with a full mailbox takes no wakeup, but comes back with a prompt, even in a paused team', async () => {
  const stage = await openTeam(['ann']);
  await fillInbox(stage, 'ann', 10_000);
  await stage.stop('ann');
  await stage.pause();
  await stage.refuses('LIMIT', 'send_message', { recipient: 'ann', content: 'x' });
  expect((await stage.ok('spawn_teammate', { name: 'ann', prompt: 'go' })).member.unread).toBe(10_001);
});

test('a send after 10,000 earlier messages writes as little as the first, and touches none of them', async () => {
  const stage = await openTeam();
  const folder = join(stage.storage, stage.team.id);
  const stored = () => readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  async function bytesOfSend() {
    const before = stored();
    await stage.send('bob', 'ann', 'hi', { delivery: 'quiet' });
    return stored() - before;
  }
  const first = await bytesOfSend();
  await fillInbox(stage, 'ann', 9990);
  await fillInbox(stage, 'bob', 9);

  let touches = 0;
  for (const message of stage.team.state.messages) {
    for (const [key, value] of Object.entries(message)) {
      Object.defineProperty(message, key, { get: () => (touches++, value) });
    }
  }
  expect(await bytesOfSend()).toBeLessThan(first + 16);
  expect(touches).toBe(0);
});

test('a team has at most 64 live teammates, whatever the setting', async () => {
  const names = Array.from({ length: 64 }, (_, index) => `m${index}`);
  const stage = await openTeam(names, { settings: { maxTeammates: 100 } });
  await stage.refuses('LIMIT', 'spawn_teammate', { name: 'extra' });
});
