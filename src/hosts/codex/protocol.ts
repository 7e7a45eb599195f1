// The part of the app-server's protocol that Muster reads. `codex app-server generate-ts` prints all of it.
import * as z from 'zod';

export const Item = z.object({
  type: z.string(),
  /** For a `userMessage`, the id that its sender gave it. */
  clientId: z.string().nullish(),
  /** For a `userMessage`, its text, images and mentions. */
  content: z
    .array(z.object({ text: z.string().optional() }))
    .optional()
    .catch(undefined),
  text: z.string().optional(),
  command: z.string().optional(),
  aggregatedOutput: z.string().nullish(),
  server: z.string().optional(),
  tool: z.string().optional(),
  changes: z.array(z.object({ path: z.string() })).optional(),
  status: z.string().nullish(),
});
export type Item = z.infer<typeof Item>;

/** A name, or for a failed request `{ name: { httpStatusCode } }`. */
const ErrorKind = z.union([z.string(), z.record(z.string(), z.object({ httpStatusCode: z.number().nullish() }))]);

const TurnError = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  codexErrorInfo: ErrorKind.nullish().catch(undefined),
});

export const Turn = z.object({
  id: z.string(),
  status: z.enum(['inProgress', 'completed', 'interrupted', 'failed']),
  items: z.array(Item),
  error: TurnError.nullish(),
});
export type Turn = z.infer<typeof Turn>;

const Status = z.object({ type: z.string(), activeFlags: z.array(z.string()).default([]) });
export type Status = z.infer<typeof Status>;

export const Thread = z.object({
  id: z.string(),
  status: Status,
  name: z.string().nullish(),
  ephemeral: z.boolean(),
  parentThreadId: z.string().nullish(),
  threadSource: z.string().nullish(),
});
export type Thread = z.infer<typeof Thread>;

/** The input includes the cached tokens, and the output those of reasoning. */
const TokenCounts = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedInputTokens: z.number(),
  cacheWriteInputTokens: z.number().default(0),
});
export type TokenCounts = z.infer<typeof TokenCounts>;

const about = <Method extends string, Shape extends z.ZodRawShape>(method: Method, shape: Shape) =>
  z.object({ method: z.literal(method), params: z.object({ threadId: z.string(), ...shape }) });

/** Every client receives the first two notices. The others are sent only after `thread/resume`. */
export const Notice = z.discriminatedUnion('method', [
  z.object({ method: z.literal('thread/started'), params: z.object({ thread: Thread }) }),
  about('thread/status/changed', { status: Status }),
  about('turn/started', { turn: Turn }),
  about('turn/completed', { turn: Turn }),
  about('item/started', { item: Item }),
  about('item/completed', { item: Item }),
  about('item/agentMessage/delta', { delta: z.string() }),
  about('thread/tokenUsage/updated', { tokenUsage: z.object({ total: TokenCounts, last: TokenCounts }) }),
  about('thread/settings/updated', { threadSettings: z.object({ model: z.string() }) }),
  about('error', { error: TurnError, willRetry: z.boolean() }),
]);
export type Notice = z.infer<typeof Notice>;

export const Results = {
  nothing: z.unknown(),
  account: z.object({ account: z.unknown(), requiresOpenaiAuth: z.boolean() }),
  ids: z.object({ data: z.array(z.string()) }),
  thread: z.object({ thread: Thread }),
  resumed: z.object({
    thread: Thread,
    model: z.string(),
    sandbox: z.object({ type: z.string() }),
    activePermissionProfile: z.object({ id: z.string() }).nullish(),
  }),
  turn: z.object({ turn: Turn }),
  turns: z.object({ data: z.array(Turn) }),
};
