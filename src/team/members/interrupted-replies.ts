import type { Change } from '../model/change';
import type { Member } from '../model/state';

/**
 * Keeps the text of an interrupted reply. The user read it as it streamed in, and their next message may refer to it.
 */
export function keepInterruptedReply(change: Change, member: Member, text: string): void {
  if (text.trim() && !change.state.archived) change.emit({ type: 'reply-interrupted', member: member.name, text });
}
