// What every call and every stored record passes through.
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeLine, encodeLine, record } from '../../src/journal/lines';
import { commit, teamEvent } from '../../src/team/model/events';
import { applyEvent } from '../../src/team/fold';
import { readCommit } from '../../src/team/model/read-commit';
import { emptyTeam } from '../../src/team/model/state';
import { messageView } from '../../src/team/model/views';
import { canonicalInput } from '../../src/tools/synonyms';

const message = {
  id: 'msg-1',
  from: 'ann',
  to: 'user',
  subject: 'Parser',
  content: 'It parses.',
  delivery: 'quiet',
  replyTo: 'msg-0',
  instruction: true,
  afterTurn: 3,
  choices: ['a'],
  isCopy: true,
};

test("a message's time reads as ISO 8601", () => {
  expect(messageView({ ...message, state: 'queued', sentAt: 1_005 }).sentAt).toBe('1970-01-01T00:00:01.005Z');
});

test('a line is led by its CRC-32 in eight hex digits, and reads back', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      const written = { seq: 1, batch: 1, commit: text };
      const line = Buffer.from(encodeLine(written).slice(0, -1));
      expect(JSON.parse(line).crc).toBe(crc32(line.subarray(18)).toString(16).padStart(8, '0'));
      expect(decodeLine(line, record)).toEqual(written);
    }),
  );
});

test('the compiled reader accepts and refuses the same commits as their schema', () => {
  const whole = JSON.stringify({
    at: 1,
    by: 'ann',
    events: [
      { type: 'message-sent', message },
      { type: 'replied', member: 'ann', text: '', calls: [{ id: 'call1', name: 'step', input: {} }] },
      { type: 'task-changed', id: 'task-1', fields: { owner: null, blockedBy: ['task-2'] } },
      { type: 'host-noted', member: 'ann', notes: { session: 'one' }, unknownToThisRelease: true },
    ],
  });
  let values = 0;
  JSON.parse(whole, (_, value) => (values++, value));
  for (let spoilt = 0; spoilt < values; spoilt++) {
    for (const instead of [undefined, null, 1.5, 'text', 'team-resumed', [], {}]) {
      let position = 0;
      const stored = JSON.parse(whole, (_, value) => (position++ === spoilt ? instead : value));
      const { data } = commit.safeParse(stored);
      if (data) expect(readCommit(stored)).toStrictEqual(data);
      else expect(() => readCommit(stored), JSON.stringify(stored)).toThrow();
    }
  }
});

test('a message keeps every field that its event can have', () => {
  const { shape } = teamEvent.options.find(({ shape }) => shape.type.value === 'message-sent');
  expect(Object.keys(message)).toEqual(Object.keys(shape.message.shape));
  const state = emptyTeam('crew');
  applyEvent(state, { type: 'message-sent', message }, { at: 5, by: 'ann' });
  expect(state.messages).toEqual([{ ...message, state: 'queued', sentAt: 5, position: 0 }]);
});

test("a field named __proto__ adds nothing to a call's input", () => {
  const input = canonicalInput('send_message', JSON.parse('{"__proto__":{"recipient":"ann"},"constructor":"x"}'));
  expect([input.recipient, Object.keys(input)]).toEqual([undefined, ['constructor']]);
});
