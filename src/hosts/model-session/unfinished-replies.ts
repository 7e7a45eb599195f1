// Replies that may leave a turn unfinished: one that was cut at its length limit, and an empty one.
import type { Member } from '../../team/model/state';
import type { Reply } from './reply';

/** Stands for the input of a call that was cut. No tool accepts it, so the call gets a result and has no effect. */
const CUT_INPUT = '[cut off at the length limit]';

const isWhole = (input: unknown): boolean =>
  typeof input === 'object' && input !== null && Object.keys(input).length > 0;

/** Only the last call of a cut reply can be incomplete. Its input is then text that is not JSON, or has not begun. */
export const callsOf = ({ calls, isCut }: Reply): Reply['calls'] =>
  calls.map((call, index) =>
    isCut && index === calls.length - 1 && !isWhole(call.input) ? { ...call, input: CUT_INPUT } : call,
  );

/** Whether it was cut before it had made one whole call. */
export const isCutShort = (reply: Reply): boolean =>
  reply.isCut === true && callsOf(reply).every(({ input }) => input === CUT_INPUT);

/** What the member is told after a cut reply. Some providers leave out a call that was cut, with no sign of it. */
export function afterCutReply(reply: Reply): string {
  const smaller = 'Do that work in smaller calls: write a long file in parts, for example.';
  const calls = callsOf(reply);
  const last = calls.at(-1);
  if (last?.input === CUT_INPUT)
    return `Your last reply reached its length limit inside a call of ${last.name}, which was not run.\n${smaller}`;
  const next =
    reply.text.trim() && !last
      ? 'Go on from the very character where it ends, and repeat nothing.'
      : 'Go on, in shorter steps.';
  return `Your last reply was cut off at its length limit.\n${next} If you were in the middle of a call, it was not run. ${smaller}`;
}

/** The text of the member's latest reply, after that of the cut ones which it continues. */
export function wholeTextOf({ transcript, finishedEntries }: Member): string {
  let text = '';
  for (let index = transcript.length - 1; index >= finishedEntries; index--) {
    const entry = transcript[index];
    if (entry?.kind === 'result') break;
    if (entry?.kind === 'reply') text = entry.text + text;
  }
  return text;
}

export const isEmpty = ({ text, calls, isCut }: Reply): boolean => !isCut && calls.length === 0 && !text.trim();
