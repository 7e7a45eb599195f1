// A member that spends requests and gets nowhere is held for the user. The rest of the team goes on.
import type { Change } from './change';
import type { ToolCall } from './events';
import { excerpt } from './excerpt';
import { Refusal } from './refusal';
import type { Member } from './state';

const TELL_AT_FAILURE = 3;
const HOLD_AT_FAILURE = 5;

export const signatureOf = ({ name, input }: ToolCall): string => `${name} ${JSON.stringify(input)}`;

/** What a failed call's result gains when the member has made just that call too often. */
export const repeatWarning = (member: Member, call: ToolCall): string =>
  member.failures.get(signatureOf(call)) === TELL_AT_FAILURE - 1
    ? `\n\nThis same call has now failed ${TELL_AT_FAILURE} times, with nothing changed in between. ` +
      'Try another way, or report what stops you. If you go on repeating it, you will be paused.'
    : '';

function loopOf({ name, failures, chatter }: Member, maxExchanges: number): string | undefined {
  const [call] = [...failures].find(([, times]) => times >= HOLD_AT_FAILURE) ?? [];
  if (call !== undefined) return `${name} keeps repeating a call that fails: ${excerpt(call, 200)}`;
  if (chatter.length < 2 * maxExchanges) return undefined;
  return `${name} and ${chatter.with} keep answering each other: ${chatter.length} messages in a row, and no work in between`;
}

export function holdIfLooping(change: Change, member: Member, maxExchanges: number): void {
  const reason = loopOf(member, maxExchanges);
  if (reason !== undefined) change.emit({ type: 'member-held', member: member.name, reason });
}

export function release(change: Change, { name, hold }: Member): void {
  if (hold === undefined) throw new Refusal('NOT_FOUND', `${name} is no longer held.`);
  change.emit({ type: 'member-released', member: name });
}
