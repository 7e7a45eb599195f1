import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { contents, openTeam } from '../../support/stage.mjs';

const signOff = (fields) =>
  call('team_task_update', {
    task_id: 'task-1',
    expected_revision: 2,
    action: 'complete',
    result: 'It parses.',
    end_turn: true,
    ...fields,
  });

async function annHasTask() {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  return stage;
}

test('a teammate that completes its task with end_turn makes no other request until its next task', async () => {
  const stage = await annHasTask();
  await stage.say('ann', signOff());
  await stage.rest();
  expect(stage.member('ann')).toMatchObject({ status: 'idle', result: 'It parses.' });
  expect([stage.task('task-1').status, stage.requestsOf('ann').length]).toEqual(['completed', 1]);
  expect(contents(stage.inbox('lead'))).toEqual([]);

  await stage.add({ subject: 'more', owner: 'ann' });
  const { mail, results } = await stage.asked('ann');
  expect(contents(mail)).toEqual([expect.stringContaining('task-2 is yours')]);
  expect(results[0].value.task.status).toBe('completed');
});

test.each([
  ['the call is refused', [signOff({ expected_revision: 1 })]],
  ['an earlier call fails', [call('read_file', { path: 'missing' }), signOff()]],
  ['another call follows', [signOff(), call('list_teammates')]],
  ['the task is released', [signOff({ action: 'release' })]],
  ['end_turn is false', [signOff({ end_turn: false })]],
])('its turn goes on if %s', async (_, calls) => {
  const stage = await annHasTask();
  await stage.say('ann', calls);
  const { mail, results } = await stage.asked('ann');
  expect([mail, results.length]).toEqual([[], calls.length]);
});

test('wakeup mail that came during its last request starts a new turn', async () => {
  const stage = await annHasTask();
  const request = await stage.asked('ann');
  await stage.send('bob', 'ann', 'Which parser?');
  await stage.answer(request, signOff());
  expect(contents((await stage.asked('ann')).mail)).toEqual(['Which parser?']);
});
