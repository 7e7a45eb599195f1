import { expect, test } from 'vitest';
import { notebook, openWorkshop, commands, write } from './workshop.mjs';

const SLOW = { timeout: 20_000 };

test('each hook gets its event as JSON, in which text stays text', async () => {
  const log = notebook();
  const hook = `cat >> ${log.path}`;
  const hooks = { taskCreated: hook, taskCompleted: hook, memberIdle: hook, teamFinished: hook };
  const shop = await openWorkshop({ goal: 'the goal', settings: { hooks } });
  const subject = '$(touch pwned) "quoted"\n';
  await shop.add({ owner: 'ann', subject });
  await shop.endTurn('lead');
  await shop.handIn('ann', 'task-1', write('one', '1'));
  await shop.endTurn('lead', '# Report');
  await expect.poll(() => log.lines().at(-1), SLOW).toContain('teamFinished');

  const heard = Object.fromEntries(
    Object.keys(hooks).map((name) => [
      name,
      log
        .lines()
        .map(JSON.parse)
        .filter(({ event }) => event === name),
    ]),
  );
  expect(heard).toMatchObject({
    taskCreated: [{ team: { name: 'crew' }, task: { id: 'task-1', subject } }],
    taskCompleted: [{ task: { status: 'verifying', result: 'task-1 done' } }],
    memberIdle: ['lead', 'ann', 'lead'].map((name) => ({ member: { name, status: 'idle' } })),
    teamFinished: [{ goal: 'the goal', report: '# Report', verdict: { outcome: 'unchecked' } }],
  });
});

test('a failing taskCompleted hook sees the merged files, and sends the task back with its output', async () => {
  const shop = await openWorkshop({
    settings: { hooks: { taskCompleted: 'grep -q signed notes || { echo "sign it"; exit 2; }' } },
  });
  await shop.deliver('ann', write('notes', 'plain'));
  expect(await shop.mailTo('ann')).toMatch(/The taskCompleted hook failed[^]*sign it\n\[exit code 2\]/);
  await shop.handIn('ann', 'task-1', write('notes', 'signed'));

  expect((await shop.judged('task-1')).status).toBe('completed');
});

test('a task that changes nothing passes the hook too', async () => {
  const shop = await openWorkshop({ settings: { hooks: { taskCompleted: 'false' } } });
  expect((await shop.deliver('ann')).status).toBe('in_progress');
  shop.settings.hooks = {};
  await shop.handIn('ann', 'task-1');

  expect(await shop.judged('task-1')).not.toHaveProperty('verdict');
});

test('a hook that hangs is ended, holds nothing up, and is reported to the user', async () => {
  const shop = await openWorkshop({ settings: { hooks: { taskCreated: 'sleep 300' }, hookTimeoutMs: 200 } });
  expect((await shop.add({ owner: 'ann' })).id).toBe('task-1');
  await shop.until(() => shop.inbox('user').length > 0);

  expect(shop.inbox('user')[0].content).toBe('The taskCreated hook has failed: sleep 300\n\n[timed out after 200 ms]');
});

test('of tasks that are checked together, the taskCompleted hook blames only the one at fault', async () => {
  const gate = notebook();
  const settings = { projectCommands: commands({ check: gate.awaited }), hooks: { taskCompleted: '[ ! -e bad ]' } };
  const shop = await openWorkshop({ members: ['first', 'good', 'bad'], settings });
  for (const owner of ['first', 'good', 'bad'])
    await shop.handIn(owner, (await shop.add({ owner })).id, write(owner, ''));
  gate.open();

  expect((await shop.judged('task-3')).verdict.outcome).toBe('failed');
  expect((await shop.judged('task-2')).verdict.outcome).toBe('passed');
});
