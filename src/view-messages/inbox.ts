import * as z from 'zod';
import { list, openFile, person, ready, stretch, updateOf } from './page';

const delivery = z.enum(['wakeup', 'quiet']);

const message = z.object({
  id: z.string(),
  from: person,
  to: person,
  subject: z.string().optional(),
  content: z.string(),
  /** True if the content is cut short until the row is expanded. */
  isLong: z.boolean(),
  delivery,
  state: z.enum(['queued', 'delivered', 'seen']),
  sentAt: z.number(),
  /** True if the message is to the user and they have not read it. */
  isNew: z.boolean(),
  /** The start of the message that it replies to. */
  repliesTo: z.string().optional(),
  /** The number of replies, if this message began a thread. */
  replies: z.int(),
});

/** Something that waits for the user. */
export const question = z.object({
  key: z.string(),
  icon: z.string(),
  sentence: z.string(),
  quote: z.string().optional(),
  isDiff: z.boolean(),
  /** True if one click approves the request. Its whole quote must then be visible above the buttons. */
  isWhole: z.boolean(),
  /** A wait for a provider, which needs no answer. */
  isRetry: z.boolean(),
  /** The member who asks, if this is a member's own question. `key` is then the id of its message. */
  asker: z.string().optional(),
  /** The answers that it offers. */
  choices: z.array(z.string()).optional(),
  buttons: z.array(z.string()),
});

const team = z.object({
  id: z.string(),
  members: z.array(person),
  /** If the team is read-only, the reason why. */
  readOnly: z.string().optional(),
  /** The number of unread messages for the user or, if they have none and lead the team themselves, for the lead. */
  unread: z.object({ reader: z.string(), count: z.int() }).optional(),
});

/** The recipient and the parent message for text that is typed in the open thread. */
const threadReply = z.object({ thread: z.string(), to: z.string(), id: z.string() });

const parts = z.object({
  team: team.nullable(),
  questions: z.array(question),
  list: list.nullable(),
  threadReply: threadReply.nullable(),
});

export const filter = z.object({
  /** Mail from or to this name. */
  member: z.string().optional(),
  /** Mail that its recipient had not seen when the filter was set, and all that has come since. */
  unread: z.boolean(),
  search: z.string(),
  /** A message whose thread is shown, whatever the other fields say. */
  thread: z.string().optional(),
});

/** One case-insensitive pattern for each word of a search. */
export const patternsOf = (search: string): RegExp[] =>
  (search.match(/\S+/g) ?? []).map((word) => new RegExp(word.replace(/\W/g, '\\$&'), 'i'));

export const press = z.object({
  type: z.literal('press'),
  team: z.string(),
  question: z.string(),
  button: z.string(),
  /** The index of the answer that the button is to send. */
  choice: z.int().optional(),
});

export const outcome = z.object({ type: z.literal('outcome'), id: z.string(), isSent: z.boolean(), text: z.string() });

export const inboxUpdate = updateOf<InboxParts, InboxMessage>(parts.partial(), message);

export const fromInbox = z.discriminatedUnion('type', [
  ready,
  openFile,
  z.object({ type: z.literal('want'), team: z.string(), filter, stretch: stretch.optional() }),
  /** Without `ids`, all unread mail is marked as read. */
  z.object({ type: z.literal('read'), team: z.string(), ids: z.array(z.string()).optional() }),
  press,
  z.object({
    type: z.literal('send'),
    /** Comes back in the outcome. */
    id: z.string(),
    team: z.string(),
    /** Without recipients, it is a broadcast. */
    to: z.array(z.string()).min(1).optional(),
    content: z.string(),
    delivery,
    replyTo: z.string().optional(),
  }),
]);

export type Filter = z.infer<typeof filter>;
export type FromInbox = z.infer<typeof fromInbox>;
export type InboxMessage = z.infer<typeof message>;
export type InboxParts = z.infer<typeof parts>;
export type InboxQuestion = z.infer<typeof question>;
export type InboxTeam = z.infer<typeof team>;
export type Outcome = z.infer<typeof outcome>;
