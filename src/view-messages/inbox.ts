import * as z from 'zod';
import { list, openFile, person, ready, stretch, updateOf } from './page';

const delivery = z.enum(['wakeup', 'quiet']);

const message = z.object({
  id: z.string(),
  from: person,
  to: person,
  subject: z.string().optional(),
  content: z.string(),
  /** Its content is longer than a row shows unless it is unfolded. */
  isLong: z.boolean(),
  delivery,
  state: z.enum(['queued', 'delivered', 'seen']),
  sentAt: z.number(),
  /** It is the user's to read, and they have not. */
  isNew: z.boolean(),
  /** The start of the message that it replies to. */
  repliesTo: z.string().optional(),
  /** How many more its thread has, if it began one. */
  replies: z.int(),
});

/** Something that waits for the user. */
export const question = z.object({
  key: z.string(),
  icon: z.string(),
  sentence: z.string(),
  quote: z.string().optional(),
  isDiff: z.boolean(),
  /** One click allows it, so no part of its quote may be scrolled out of sight above its buttons. */
  isWhole: z.boolean(),
  /** A wait for a provider, which needs no answer. */
  isRetry: z.boolean(),
  /** For a member's own question, whose key is its message's id: who asks. */
  asker: z.string().optional(),
  /** The answers that it offers. */
  choices: z.array(z.string()).optional(),
  buttons: z.array(z.string()),
});

const team = z.object({
  id: z.string(),
  members: z.array(person),
  /** Why nothing can be sent, if so. */
  readOnly: z.string().optional(),
  /** How many messages are new to the user, or else to the lead that they stand in for. */
  unread: z.object({ reader: z.string(), count: z.int() }).optional(),
});

/** Where what is typed in the open thread goes. */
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

/** Each word of a search, in any case. */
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
  /** Without ids, all that is new. */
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
