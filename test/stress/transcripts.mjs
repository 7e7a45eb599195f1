// What must hold of every model session's transcript, whatever has crashed.
import assert from 'node:assert/strict';

/**
 * Pairs each call with its result. Fails unless every reply is followed at once by one result for each call that is no
 * longer open.
 */
export function callsOf({ name, transcript, openCalls }) {
  const calls = transcript.flatMap((entry, at) =>
    (entry.calls ?? []).flatMap((made, index) => {
      const result = transcript[at + 1 + index];
      if (!result && openCalls.some(({ id }) => id === made.id)) return [];
      assert(result?.call === made.id, `unanswered: ${made.id} of ${name} is not followed by its result`);
      return { ...made, ...result, isUnknown: result.output.startsWith('Outcome unknown') };
    }),
  );
  const results = transcript.filter(({ kind }) => kind === 'result');
  assert(results.length === calls.length, `doubled: ${name} has a result without a call`);
  return calls;
}

/** The mail that it was given. Fails unless each message came once and in order. A follow-up waits, and may be overtaken. */
export function mailOf({ name, transcript }) {
  const mail = transcript.flatMap(({ messages = [] }) => messages);
  assert(new Set(mail).size === mail.length, `doubled: ${name} was given a message twice`);
  const positions = mail.filter(({ afterTurn }) => afterTurn === undefined).map(({ position }) => position);
  assert.deepEqual(
    positions,
    positions.toSorted((a, b) => a - b),
    `reordered: the mail of ${name}`,
  );
  return mail;
}
