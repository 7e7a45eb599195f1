import type { Change } from '../model/change';
import type { Member } from '../model/state';

/** The user has read it as it streamed in, and what they say next may refer to it. */
export function keepInterruptedReply(change: Change, member: Member, text: string): void {
  if (text.trim() && !change.state.archived) change.emit({ type: 'reply-interrupted', member: member.name, text });
}
