// What the inbox and the extension host say to each other. Each side validates what it receives.
import * as z from 'zod';

const delivery = z.enum(['wakeup', 'quiet']);

const message = z.object({
  id: z.string(),
  from: z.string(),
  to: z.string(),
  subject: z.string().optional(),
  content: z.string(),
  delivery,
  state: z.enum(['queued', 'delivered', 'seen']),
  sentAt: z.string(),
});

/** Something that waits for the user. */
const prompt = z.object({
  key: z.string(),
  icon: z.string(),
  sentence: z.string(),
  quote: z.string().optional(),
  isDiff: z.boolean(),
  buttons: z.array(z.string()),
});

const team = z.object({
  id: z.string(),
  /** Who can be written to. */
  members: z.array(z.string()),
  /** Why nothing can be sent, if so. */
  readOnly: z.string().optional(),
  hasEarlier: z.boolean(),
});

export const toInbox = z.discriminatedUnion('type', [
  z.object({ type: z.literal('no-team') }),
  /** With `whole`, the messages replace those shown. Otherwise they are the new and the changed ones. */
  z.object({ type: z.literal('mail'), team, whole: z.boolean(), messages: z.array(message) }),
  z.object({ type: z.literal('queue'), prompts: z.array(prompt) }),
  z.object({ type: z.literal('sent'), note: z.string() }),
  z.object({ type: z.literal('not-sent'), reason: z.string() }),
]);

export const fromInbox = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('show-earlier') }),
  z.object({ type: z.literal('press'), team: z.string(), prompt: z.string(), button: z.string() }),
  z.object({ type: z.literal('send'), team: z.string(), to: z.string(), content: z.string(), delivery }),
]);

export type InboxMessage = z.infer<typeof message>;
export type InboxPrompt = z.infer<typeof prompt>;
export type InboxTeam = z.infer<typeof team>;
export type ToInbox = z.infer<typeof toInbox>;
export type FromInbox = z.infer<typeof fromInbox>;
