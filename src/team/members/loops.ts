// A member that repeats itself without progress is held until the user lets it continue. The rest of the team goes on.
import { signatureOf } from '../fold/progress';
import type { Change } from '../model/change';
import type { ToolCall } from '../model/events';
import { excerpt } from '../model/text';
import { Refusal } from '../model/refusal';
import type { Member } from '../model/state';

const TELL_AT = 3;
const HOLD_AT = 5;
const ADVICE = 'or report what stops you. If you go on repeating it, you will be paused.';

/** The warning to add to a call's result when the member has repeated that same call too often. */
export function repeatWarning({ failures, echo }: Member, call: ToolCall, failed: boolean): string {
  if (failed && failures.get(signatureOf(call)) === TELL_AT - 1)
    return `\n\nThis same call has now failed ${TELL_AT} times, with nothing changed in between. Try another way, ${ADVICE}`;
  return !failed && echo.times === TELL_AT
    ? `\n\nYou have made this same call ${TELL_AT} times in a row. Take the next step with another tool, ${ADVICE}`
    : '';
}

function loopOf({ name, failures, echo, chatter }: Member, maxExchanges: number): string | undefined {
  const [call] = [...failures].find(([, times]) => times >= HOLD_AT) ?? [];
  if (call !== undefined) return `${name} keeps repeating a call that fails: ${excerpt(call, 200)}`;
  if (echo.times >= HOLD_AT) return `${name} keeps repeating one call: ${excerpt(echo.calls, 200)}`;
  if (chatter.length < 2 * maxExchanges) return undefined;
  return `${name} and ${chatter.with} keep answering each other: ${chatter.length} messages in a row, and no work in between`;
}

export function holdIfLooping(change: Change, member: Member, maxExchanges: number): void {
  const reason = loopOf(member, maxExchanges);
  if (reason !== undefined) change.emit({ type: 'member-held', member: member.name, reason });
}

export function release(change: Change, { name, hold }: Member): void {
  if (hold === undefined) throw new Refusal('NOT_FOUND', `${name} is no longer paused for repeating itself.`);
  change.emit({ type: 'member-released', member: name });
}
