// The lists and the timeline, from events alone.
import { expect, test } from 'vitest';
import { lineOf } from '../../../src/presentation/view-models/event-lines';
import { MailList, Threads } from '../../../src/presentation/view-models/mail-list';
import { timelineOf } from '../../../src/presentation/view-models/timeline';
import { elapsedText } from '../../../src/presentation/members';
import { applyEvent } from '../../../src/team/fold';
import { emptyTeam } from '../../../src/team/model/state';

function teamOfAnn() {
  const state = emptyTeam('t');
  const at = (seconds, type, fields) =>
    applyEvent(state, { type, member: 'ann', ...fields }, { at: seconds * 1000, by: 'ann' });
  at(0, 'team-created', { name: 't', origin: 'user' });
  at(0, 'member-added', { profile: { name: 'lead', host: 'outside' } });
  at(0, 'member-added', { profile: { name: 'ann', host: 'model' } });
  const bars = (now, period) =>
    timelineOf(state, now * 1000, period).lanes.flatMap((lane) =>
      lane.bars.map(({ phase, from, to, task }) =>
        [phase, `${from / 1000}-${to / 1000}`, task].filter(Boolean).join(' '),
      ),
    );
  const send = (content, more) =>
    at(1, 'message-sent', {
      message: { id: `msg-${state.messages.length + 1}`, from: 'lead', to: 'ann', content, delivery: 'quiet', ...more },
    });
  return { state, at, bars, send };
}

test('a lane shows work on a task, waits for an approval and for the team, and ends with the last turn', () => {
  const { at, bars } = teamOfAnn();
  const fields = { subject: 's', status: 'in_progress', owner: 'ann', blockedBy: [] };
  at(10, 'task-created', { id: 'task-1', fields });
  at(10, 'turn-started');
  at(20, 'replied', {
    text: '',
    calls: [
      { id: 'c1', name: 'run_command' },
      { id: 'c2', name: 'wait_agent' },
    ],
  });
  at(20, 'approval-requested', { approval: { id: 'a', member: 'ann', call: 'c1' } });
  expect(bars(25)).toEqual(['idle 0-10', 'working 10-20 task-1', 'waiting 20-25 task-1']);
  at(30, 'approval-answered', { id: 'a', allowed: true });
  at(40, 'call-finished', { call: 'c1' });
  at(50, 'call-finished', { call: 'c2' });
  at(55, 'task-changed', { id: 'task-1', fields: { status: 'completed' } });
  at(60, 'turn-ended');
  expect(bars(9999, 35_000)).toEqual([
    'waiting 25-30 task-1',
    'working 30-40 task-1',
    'waiting 40-50 task-1',
    'working 50-60 task-1',
  ]);
});

test.each([
  [
    'answered',
    'message-sent',
    { message: { id: 'msg-2', from: 'user', to: 'ann', content: 'yes', delivery: 'quiet' } },
  ],
  ['dismissed', 'question-dismissed', {}],
])('a member that has asked the user waits until its question is %s', (_, type, fields) => {
  const { at, bars, send } = teamOfAnn();
  at(0, 'turn-started');
  send('May I?', { from: 'ann', to: 'user', delivery: 'wakeup' });
  at(10, 'turn-ended');
  at(20, type, fields);
  at(30, 'turn-started');
  expect(bars(40)).toEqual(['working 0-10', 'waiting 10-20', 'idle 20-30', 'working 30-40']);
});

test('the time that the window was closed is no work', () => {
  const { at, bars } = teamOfAnn();
  at(0, 'turn-started');
  at(10, 'request-started');
  at(500, 'team-paused', { pause: { cause: 'restart' } });
  at(600, 'team-resumed');
  expect(bars(700)).toEqual(['working 0-10', 'waiting 10-600', 'working 600-700']);
});

test('ten thousand turns make a timeline of a size to draw, with exact totals', () => {
  const { state, at } = teamOfAnn();
  for (let turn = 0; turn < 10_000; turn++) {
    at(turn * 4, 'turn-started');
    at(turn * 4, 'request-started', { estimate: { tokens: 5 } });
    at(turn * 4 + 1, 'request-ended', { correction: { tokens: 5 }, isExact: true });
    at(turn * 4 + 1, 'turn-ended');
  }
  const { lanes, spend } = timelineOf(state, 0);
  expect(lanes[0].totals).toEqual({ working: 10_000_000, waiting: 0, idle: 9999 * 3000 });
  expect(Math.max(lanes[0].bars.length, spend.points.length)).toBeLessThan(900);
  expect(spend.last).toBe('about 100,000 tokens');
});

test('short waits for a rate limit show as waits, also in a timeline of many hours', () => {
  const { at, bars } = teamOfAnn();
  at(0, 'turn-started');
  for (let second = 0; second < 600; second += 5) {
    at(second, 'request-started');
    at(second + 0.1, 'retry-awaited', { retry: { waitingFor: 'rate limit' } });
  }
  at(600, 'request-started');
  const shown = bars(40_000);
  expect(shown.pop()).toMatch(/^working (59\d|600)-40000$/);
  expect(new Set(shown.map((bar) => bar.split(' ')[0]))).toEqual(new Set(['waiting']));
});

test('the spend curve takes a request in when it has ended, and so never goes down', () => {
  const { state, at } = teamOfAnn();
  const curve = () => timelineOf(state, 100_000).spend.points.map(([, tokens]) => tokens);
  const end = (second, tokens) => at(second, 'request-ended', { correction: { tokens }, isExact: true });
  at(0, 'turn-started');
  at(10, 'request-started', { estimate: { tokens: 900 } });
  end(20, -600);
  at(30, 'request-started', { estimate: { tokens: 900 } });
  expect(curve()).toEqual([0, 0, 300, 300]);
  end(40, -900);
  at(50, 'request-started', { estimate: { tokens: 50 } });
  at(60, 'turn-ended', { interrupted: true });
  expect(curve()).toEqual([0, 0, 300, 300, 300, 300, 350]);
  expect(state.budget.used.tokens).toBe(350);
});

test('a thread holds replies to replies, and a list of unread mail keeps what is read meanwhile', () => {
  const { state, at, send } = teamOfAnn();
  const listOf = (filter) => new MailList(new Threads(state), { unread: false, search: '', ...filter });
  const contents = (list) => list.latest().messages.map(({ content }) => content);
  send('root');
  send('apart');
  send('reply', { replyTo: 'msg-1' });
  at(1, 'messages-read', { ids: ['msg-1'] });
  const [thread, unread] = [listOf({ thread: 'msg-3' }), listOf({ unread: true })];
  expect([contents(thread), contents(unread)]).toEqual([
    ['root', 'reply'],
    ['apart', 'reply'],
  ]);

  send('deeper', { replyTo: 'msg-3' });
  at(1, 'messages-read', { ids: ['msg-2', 'msg-4'] });
  expect([contents(thread), contents(unread)]).toEqual([
    ['root', 'reply', 'deeper'],
    ['apart', 'reply', 'deeper'],
  ]);
});

test('elapsed time is told in steps', () => {
  expect([4, 9, 59, 61, 3725].map((seconds) => elapsedText(seconds * 1000))).toEqual([
    undefined,
    '5s',
    '55s',
    '1m',
    '1h 2m',
  ]);
});

test('a pause for a move to the background is told as that, and not as one that the user pressed', () => {
  const { state } = teamOfAnn();
  const textOf = (pause) => lineOf(state, { kind: 'event', event: { type: 'team-paused', pause } }).text;
  expect(textOf({ cause: 'user' })).toBe('You paused the team');
  expect(textOf({ cause: 'user', detail: 'The team is moving.' })).toBe('The team is moving.');
});
