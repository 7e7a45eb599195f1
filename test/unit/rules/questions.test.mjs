// What members ask the user, and what the user asks them.
import { describe, expect, test } from 'vitest';
import { dismissQuestion } from '../../../src/app/user-actions/answers';
import { answerQuestion, sendMessage } from '../../../src/app/user-actions/members';
import { questionsOf } from '../../../src/presentation/questions';
import { MailList, Threads } from '../../../src/presentation/view-models/mail-list';
import { contents, openTeam } from '../../support/stage.mjs';

const waiting = (stage) => questionsOf(stage.team).flatMap(({ kind, quote }) => (kind === 'question' ? [quote] : []));

async function annAsks(...questions) {
  const stage = await openTeam();
  for (const question of questions) await stage.send('ann', 'user', question);
  return stage;
}

describe('a question', () => {
  test.for([
    ['a quiet broadcast', 'broadcast_message', { content: 'hi', delivery: 'quiet' }],
    ['a broadcast', 'broadcast_message', { content: 'hi' }],
    ['quiet mail', 'send_message', { recipient: 'ann', content: 'hi', delivery: 'quiet' }],
    ['a follow-up', 'followup_task', { target: 'ann', message: 'hi' }],
    ['a reply to other mail', 'send_message', { recipient: 'ann', content: 'hi', reply_to: 'msg-2' }],
    ['a reply that goes to another member', 'send_message', { recipient: 'bob', content: 'hi', reply_to: 'msg-1' }],
  ])('outlasts %s', async ([, tool, input]) => {
    const stage = await annAsks('Tabs?');
    await stage.send('ann', 'user', 'News.', { delivery: 'quiet' });
    await stage.ok(tool, input, { as: 'user' });
    expect(waiting(stage)).toEqual(['Tabs?']);
  });

  test('that is the only one of its member is answered by writing to the member', async () => {
    const stage = await annAsks('Tabs?');
    expect(await sendMessage(stage.muster, stage.team, 'ann', 'Yes.')).toBe('Sent to ann, as the answer.');
    expect(waiting(stage)).toEqual([]);
  });

  test('waits beside the others, over a restart, until it is answered or dismissed itself', async () => {
    const first = await annAsks('Tabs?', 'Name?', 'Port?');
    expect(await sendMessage(first.muster, first.team, 'ann', 'Hm.')).toContain('3 questions of ann still wait');
    await first.send('user', 'ann', 'b', { reply_to: 'msg-2' });
    const stage = await first.restart();
    expect(waiting(stage)).toEqual(['Tabs?', 'Port?']);
    await dismissQuestion(stage.team, 'ann', 'msg-3');
    expect(waiting(stage)).toEqual(['Tabs?']);
    await dismissQuestion(stage.team, 'ann');
    expect(stage.team.state.questions.size).toBe(0);
  });

  test('in a journal that does not say what mail answers, is closed as it was then', async () => {
    const stage = await openTeam();
    const store = (id, from, to, delivery) =>
      stage.team.commit(from, ({ emit }) =>
        emit({ type: 'message-sent', message: { id, from, to, content: id, delivery } }),
      );
    await store('msg-1', 'ann', 'user', 'wakeup');
    await store('msg-2', 'ann', 'user', 'wakeup');
    expect(waiting(stage)).toEqual(['msg-2']);
    await store('msg-3', 'user', 'ann', 'quiet');
    expect(waiting(stage)).toEqual([]);
  });

  test('offers its choices, and takes one answer only', async () => {
    const stage = await openTeam();
    await stage.send('ann', 'user', 'Indent?', { choices: ['Tabs', 'Spaces', 'Tabs'] });
    expect(questionsOf(stage.team)).toMatchObject([{ choices: ['Tabs', 'Spaces'], target: { question: 'msg-1' } }]);
    const answer = (text) => answerQuestion(stage.team, 'msg-1', text);
    const outcomes = await Promise.allSettled([answer('Spaces'), answer('Tabs')]);
    expect(outcomes[1].reason.message).toContain('no longer open');
    expect(stage.inbox('ann')).toMatchObject([{ content: 'Spaces', replyTo: 'msg-1', delivery: 'wakeup' }]);
  });

  test.for([{ recipient: 'bob' }, { delivery: 'quiet' }, { choices: ['x'.repeat(201)] }, { choices: [' '] }])(
    'alone can have choices, and only short ones: %j',
    async (input) => {
      const stage = await openTeam();
      const letter = { recipient: 'user', content: 'Which?', choices: ['a', 'b'], ...input };
      expect(await stage.refuses('INVALID_ARGUMENT', 'send_message', letter, { as: 'ann' })).toContain('choices');
    },
  );
});

test("a teammate's answer to the user is listed as mail to them, and the lead keeps a copy", async () => {
  const stage = await openTeam();
  await stage.send('user', 'ann', 'Why?');
  await stage.say('ann', 'Because.');
  await stage.until(({ working }) => working.size === 0);
  const listed = (member) =>
    new MailList(new Threads(stage.team.state), { member, unread: false, search: '' }).latest().messages;
  expect(listed()).toMatchObject([{ content: 'Why?' }, { to: 'user', content: 'Because.', replyTo: 'msg-1' }]);
  expect(contents(listed('lead'))).toEqual(['Because.']);
});
