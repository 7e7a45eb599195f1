import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { annCalls, openTeam } from '../../support/stage.mjs';

test('a prompt only grows at its end, through mail, a new teammate, an interrupt, a restart and a revival', async () => {
  const first = await annCalls(['Looking.', call('list_files'), call('list_teammates')]);
  const request = await first.asked('ann');
  await first.ok('spawn_teammate', { name: 'cy', role: 'critic' });
  await first.send('bob', 'ann', 'psst', { delivery: 'quiet' });
  await first.answer(request, call('list_files'));
  expect(JSON.stringify((await first.asked('ann')).messages.slice(-2))).toContain('- cy: critic');
  await first.ok('interrupt_agent', { target: 'ann' });

  const stage = await first.restart();
  await stage.send('lead', 'ann', 'go on');
  await stage.say('ann', 'Done.');
  await stage.stop('ann');
  await stage.ok('spawn_teammate', { name: 'ann', prompt: 'again', instructions: 'NEW RULE' });
  expect(JSON.stringify((await stage.asked('ann')).messages)).toContain('NEW RULE');

  const requests = [...first.requests, ...stage.requests];
  expect(requests).toHaveLength(5);
  requests.slice(1).forEach(({ messages, tools }, index) => {
    const before = requests[index];
    expect(messages.slice(0, before.messages.length)).toEqual(before.messages);
    expect(tools).toEqual(before.tools);
  });
});

test('a model that reuses call ids, sends {} or names no known tool gets errors that it can act on', async () => {
  const reused = (name, input) => ({ ...call(name, input), id: 'same' });
  const stage = await annCalls([reused('send_message', {}), reused('teleport'), reused('read_file', 'a.txt')]);
  await stage.say('ann', reused('team_task_create', { subject: 'fine' }));
  const { allResults, messages } = await stage.asked('ann');

  expect(allResults.map(({ output }) => output)).toEqual([
    expect.stringMatching(/^INVALID_ARGUMENT.*recipient: is required.*Call send_message again with recipient/),
    expect.stringMatching(/^UNKNOWN_TOOL.*teleport.*Yours are: read_file/),
    expect.stringMatching(/^INVALID_ARGUMENT.*an object/),
    expect.stringContaining('task-1'),
  ]);
  expect(new Set(messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id))).size).toBe(4);
});

test('an empty reply leaves no empty message in the history', async () => {
  const stage = await openTeam();
  await stage.send('bob', 'ann', 'one');
  await stage.say('ann', ' ');
  await stage.send('bob', 'ann', 'two');
  expect((await stage.asked('ann')).messages.map(({ role }) => role)).toEqual(['user', 'user', 'user']);
});
