// A server that Muster calls itself, as `muster.endpoints` describes it.
import * as z from 'zod';

export const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high'] as const;

export const endpointName = z.string().regex(/^[\w.-]{1,64}$/, 'must be letters, digits, ".", "-" or "_"');

const endpointModel = z.strictObject({
  name: z.string().optional(),
  contextTokens: z.int().positive(),
  outputTokens: z.int().positive().optional(),
  thinkingLevels: z.array(z.enum(THINKING_LEVELS)).optional(),
  /** An older Claude model, which takes a number of tokens to think in and no effort. */
  thinksByBudget: z.boolean().optional(),
  /** Behind an OpenAI-compatible server, it caches a prompt only when asked to. */
  cachesOnRequest: z.boolean().optional(),
});

export const endpoint = z.strictObject({
  api: z.enum(['openai', 'anthropic']),
  url: z.url({ protocol: /^https?$/ }),
  keyVariable: z.string().optional(),
  models: z.record(z.string(), endpointModel),
});

export type Endpoint = z.infer<typeof endpoint>;
export type EndpointModel = z.infer<typeof endpointModel>;

/** All that it takes to reach a server. A local one needs no key. */
export type Connection = Pick<Endpoint, 'api' | 'url'> & { key?: string };

/** The base of an API, from an address as people type or paste it: `localhost:11434`, or the whole path of a request. */
export function baseUrlOf(typed: string): string | undefined {
  const text = typed.trim().replace(/^["']|["']$/g, '');
  const isLocal = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(\/|$)/i.test(text);
  const full = text.includes('://') ? text : `${isLocal ? 'http' : 'https'}://${text}`;
  if (!URL.canParse(full)) return undefined;
  const { protocol, origin, pathname, username } = new URL(full);
  if (!/^https?:$/.test(protocol) || username) return undefined;
  return origin + (pathname.replace(/(\/(chat\/completions|messages|models))?\/*$/, '') || '/v1');
}
