// Receiving mail: delivery into a transcript, and reading an inbox.
import type { Change } from '../model/change';
import { noteInstruction } from '../members/report-owed';
import { USER } from '../model/names';
import { inboxOf, memberOf, type Member, type Message, type TeamState } from '../model/state';

/** What a message costs beyond its text, in characters: its header. */
const HEADER_LENGTH = 80;

const isDue = (message: Message, member: Member): boolean => message.afterTurn !== member.turn;

/** The text of a message as a member reads it. `cutAt` is a position in this text. */
export const bodyOf = ({ subject, content }: Message): string =>
  subject ? `Subject: ${subject}\n\n${content}` : content;

export function hasMailDue(state: TeamState, member: Member): boolean {
  for (const message of inboxOf(state, member.name).queued) if (isDue(message, member)) return true;
  return false;
}

export interface Mail {
  messages: Message[];
  cutAt?: number;
}

/** The oldest messages that fit in `room` characters. If the first alone is longer, `cutAt` says where to cut it. */
export function dueMail(state: TeamState, member: Member, room: number): Mail | undefined {
  const messages: Message[] = [];
  let length = 0;
  for (const message of inboxOf(state, member.name).queued) {
    if (!isDue(message, member)) continue;
    length += bodyOf(message).length + HEADER_LENGTH;
    if (length > room && messages.length > 0) break;
    messages.push(message);
  }
  const [first] = messages;
  return first && { messages, cutAt: bodyOf(first).length > room ? room : undefined };
}

/** Enters mail into the member's transcript, unless it has been read in the meantime. */
export function markDelivered(change: Change, member: Member, { messages, cutAt }: Mail): void {
  const queued = messages.filter(({ state }) => state === 'queued');
  if (queued.length === 0) return;
  change.emit({ type: 'messages-delivered', member: member.name, ids: queued.map(({ id }) => id), cutAt });
  if (queued.some((message) => message.instruction)) noteInstruction(change, member);
}

/** Marks mail as seen, so that it is not delivered again. */
export function markRead(change: Change, messages: Message[]): void {
  const unread = messages.filter((message) => message.state !== 'seen');
  if (unread.length === 0) return;
  const instruction = unread.find((message) => message.instruction && message.state === 'queued');
  change.emit({ type: 'messages-read', ids: unread.map(({ id }) => id) });
  if (instruction) noteInstruction(change, memberOf(change.state, instruction.to));
}

export interface InboxQuery {
  unreadOnly: boolean;
  /** The position to start at. */
  from: number;
  limit: number;
  /** Leaves out follow-ups that wait for the end of the owner's turn. */
  dueOnly: boolean;
}

export function pageOfInbox(state: TeamState, name: string, query: InboxQuery): { page: Message[]; next?: number } {
  const { all, queued, delivered } = inboxOf(state, name);
  const { from, limit } = query;
  const candidates = query.unreadOnly
    ? [...delivered, ...queued].filter(({ position }) => position >= from).sort((a, b) => a.position - b.position)
    : all.slice(from, from + limit + 1);
  const page = candidates
    .slice(0, limit)
    .filter((message) => !query.dueOnly || name === USER || isDue(message, memberOf(state, name)));
  return { page, next: candidates[limit]?.position };
}
