// What the start form and the extension host say to each other. The host keeps the draft, so that it outlasts any page.
import * as z from 'zod';

const text = z.string();

/** What has been typed about a model server. Its key is never part of a draft. */
export const endpointAnswers = z.object({ provider: text, url: text, name: text, model: text, context: text });

/** All that can be chosen beside the goal. Numbers are as they were typed. */
const options = z.object({
  /** The id of one of the offer's `leaders`. */
  leader: text,
  agentModel: text,
  thinking: text,
  template: text,
  attempts: z.int().min(1),
  /** The models or agents for the second and later attempts. An empty id means the same as `leader`. */
  otherLeaders: z.array(text),
  requests: text,
  tokens: text,
  cost: text,
  inSandbox: z.boolean(),
  setup: text,
  check: text,
  copyFiles: text,
});

/** An option that the draft lacks takes its value from the offer. */
export const draft = options
  .partial()
  .extend({ goal: text, isAddingModel: z.boolean(), endpoint: endpointAnswers.optional() });

const offer = z.object({
  usual: options,
  leaders: z.array(z.object({ id: text, label: text, group: text, note: text, isAgent: z.boolean() })),
  templates: z.array(z.object({ name: text, description: text })),
  maxAttempts: z.int(),
  /** The options that cannot be changed here, each with the reason. */
  fixed: z.partialRecord(options.keyof(), text),
  /** What it means to start with the sandbox, and without. */
  effects: z.object({ inside: text, outside: text }),
  /** The repository's settings that wait for an answer. It may be empty. */
  repositorySettings: text,
});

/** What the user is told: that something is under way, or why it did not work. Both may be empty. */
const status = z.object({ doing: text, problem: text });

const adding = status.extend({
  /** Absent until the server has answered. It is empty if the server has no list. */
  models: z.array(z.object({ id: text, label: text })).optional(),
  asksForContext: z.boolean().optional(),
  /** The `problem` is one that the user may overrule. */
  isWarning: z.boolean().optional(),
});

const parts = z.object({
  offer,
  attachments: z.array(
    z.object({ id: text, name: text, image: text.optional(), kind: z.enum(['text', 'problems', 'image']) }),
  ),
  /** What there is to attach: the name of the last selection, and the number of problems. */
  attachable: z.object({ selection: text.optional(), problems: z.int() }),
  agent: z.object({ leader: text, models: z.array(text), thinkingLevels: z.array(text) }),
  /** The files that match what was last typed after a `#`. */
  files: z.array(text),
  status,
  adding,
});

export const toStartForm = z.object({
  type: z.literal('start/update'),
  parts: parts.partial().optional(),
  draft: draft.optional(),
  /** Only what the host or another page has changed, so that nothing which is being typed is overwritten. */
  change: draft.partial().optional(),
  takesFocus: z.boolean().optional(),
});

const request = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(`start/${type}`), ...shape });

export const fromStartForm = z.discriminatedUnion('type', [
  request('ready', {}),
  request('gone', {}),
  request('edit', { change: draft.partial() }),
  request('find-files', { query: text }),
  request('ask-agent', { leader: text }),
  request('attach', { what: z.enum(['file', 'selection', 'problems']) }),
  request('attach-image', { name: text, base64: z.base64() }),
  request('attach-uris', { uris: z.array(text) }),
  request('detach', { id: text }),
  request('answer-settings', { shown: text, isUsed: z.boolean() }),
  request('add-model', { answers: endpointAnswers, key: text, insists: z.boolean() }),
  request('stop-adding', {}),
  request('open', { what: z.enum(['page', 'settings', 'setup']) }),
  /** `options` are as the user saw them. With `adding`, that model is added first, and leads. */
  request('submit', { goal: text, options, adding: z.object({ answers: endpointAnswers, key: text }).optional() }),
]);

export type Draft = z.infer<typeof draft>;
export type EndpointAnswers = z.infer<typeof endpointAnswers>;
export type FromStartForm = z.infer<typeof fromStartForm>;
export type Offer = z.infer<typeof offer>;
export type Options = z.infer<typeof options>;
export type StartParts = z.infer<typeof parts>;
export type StartUpdate = Omit<z.infer<typeof toStartForm>, 'type'>;
