import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { contents, openTeam } from '../../support/stage.mjs';

const reminders = (stage) => contents(stage.inbox('ann')).filter((text) => text.startsWith('Report to the lead now'));
const mail = (recipient, delivery) => call('send_message', { recipient, content: 'word', delivery });

/** Ann makes the calls, and then ends her turn. */
async function turn(stage, calls, closingText = '') {
  if (calls.length > 0) await stage.say('ann', calls);
  await stage.say('ann', closingText);
}

test.for(['lead', 'user'])(
  'a report to %s that is printed and never sent reaches the lead quietly, at no extra request',
  async (as) => {
    const stage = await openTeam();
    await stage.send(as, 'ann', 'look');
    await turn(stage, [], 'Found it.');
    expect(stage.inbox('lead')).toMatchObject([{ from: 'ann', content: 'Found it.', delivery: 'quiet' }]);
    expect([stage.member('ann').status, stage.requests.length]).toEqual(['idle', 1]);
  },
);

test.for(['lead', 'user'])('after mail to %s, the closing text is not forwarded', async (recipient) => {
  const stage = await openTeam([{ name: 'ann', prompt: 'look' }]);
  await turn(stage, [mail(recipient, 'quiet')], 'Sent.');
  expect(contents([...stage.inbox('lead'), ...stage.inbox('user')])).toEqual(['word']);
  expect(reminders(stage)).toEqual([]);
});

test('completing a task is the report', async () => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await turn(stage, [call('team_task_update', stage.change('task-1', 'complete'))], 'Done.');
  expect([stage.inbox('lead'), reminders(stage)]).toEqual([[], []]);
});

test('silence gets one reminder, then the lead is told, and an incidental wake brings no more', async () => {
  const stage = await openTeam([{ name: 'ann', prompt: 'look' }, 'bob']);
  await turn(stage, []);
  expect((await stage.say('ann', '')).mail.at(-1)).toMatchObject({
    from: 'muster',
    content: expect.stringContaining('No human'),
  });
  await stage.send('bob', 'ann', 'by the way');
  await turn(stage, []);

  expect(reminders(stage)).toHaveLength(1);
  expect(stage.inbox('lead')).toMatchObject([
    { from: 'muster', delivery: 'wakeup', content: expect.stringContaining('ann is idle') },
  ]);
});

test('the answer to a reminder is the report, and each instruction has a reminder of its own', async () => {
  const stage = await openTeam();
  for (const answer of ['One.', 'Two.']) {
    await stage.send('lead', 'ann', 'look');
    await turn(stage, []);
    await turn(stage, [], answer);
  }
  expect(reminders(stage)).toHaveLength(2);
  expect(contents(stage.inbox('lead'))).toEqual(['One.', 'Two.']);
});

test('a task left in progress gets one reminder, with its revision, and then the lead is told', async () => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await turn(stage, [], 'All done.');
  await turn(stage, [], 'Really.');
  expect(reminders(stage)).toEqual([expect.stringMatching(/task-1.*revision 2/)]);
  expect(contents(stage.inbox('lead'))).toEqual([
    'All done.',
    expect.stringMatching(/ann is idle but still holds task-1/),
  ]);
});

test.for([
  ['mail from a teammate', (stage) => stage.send('bob', 'ann', 'hi')],
  ["the lead's broadcast", (stage) => stage.ok('broadcast_message', { content: 'hi' })],
])('%s is no instruction, also after a reported one', async ([, wake]) => {
  const stage = await openTeam([{ name: 'ann', prompt: 'look' }, 'bob']);
  await turn(stage, [], 'Report.');
  for (const closingText of ['', 'Noted.']) {
    await wake(stage);
    await turn(stage, [], closingText);
  }
  expect([contents(stage.inbox('lead')), reminders(stage)]).toEqual([['Report.'], []]);
});

test.for(['lead', 'user', 'bob'])('an unanswered question to %s holds the reminder back', async (recipient) => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await turn(stage, [mail(recipient, 'wakeup')]);
  expect([stage.member('ann').status, reminders(stage)]).toEqual(['idle', []]);
  await stage.send(recipient, 'ann', 'answer');
  await turn(stage, []);
  expect(reminders(stage)).toHaveLength(1);
});

test('a running job holds the reminder back, and the words after its result are the report', async () => {
  const stage = await openTeam([{ name: 'ann', prompt: 'look' }]);
  await turn(stage, [call('subagent', { description: 'dig', prompt: 'dig' })]);
  await stage.say('ann.1', 'Gold.');
  await turn(stage, [], 'We found gold.');
  expect([contents(stage.inbox('lead')), reminders(stage)]).toEqual([['We found gold.'], []]);
});

test('a subagent whose job was killed is no pending question', async () => {
  const stage = await openTeam([{ name: 'ann', prompt: 'look' }]);
  await turn(stage, [call('subagent', { description: 'dig', prompt: 'dig' }), call('job_kill', { job_id: 'job-1' })]);
  expect(reminders(stage)).toHaveLength(1);
});

test.for([
  ['an interrupt', (stage) => stage.ok('interrupt_agent', { target: 'ann' })],
  ['a reassignment', (stage) => stage.update('lead', 'task-1', 'reassign').then(() => turn(stage, []))],
])('%s ends the duty to report', async ([, end]) => {
  const stage = await openTeam();
  await stage.add({ owner: 'ann' });
  await stage.asked('ann');
  await end(stage);
  await stage.send('bob', 'ann', 'by the way');
  await turn(stage, []);
  expect([stage.inbox('lead'), reminders(stage)]).toEqual([[], []]);
});

test('a restart brings no second reminder', async () => {
  const first = await openTeam([{ name: 'ann', prompt: 'look' }], { settings: { resume: 'always' } });
  await turn(first, []);
  const stage = await first.restart();
  await turn(stage, []);
  expect([reminders(stage).length, stage.inbox('lead').length]).toEqual([1, 1]);
});
