// A server that Muster calls itself, as `muster.endpoints` describes it.
import * as z from 'zod';

export const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high'] as const;

/** `openai` is Chat Completions, which most servers speak. */
export const APIS = ['openai', 'openai-responses', 'anthropic', 'google', 'azure', 'openrouter', 'deepseek'] as const;

export const endpointName = z.string().regex(/^[\w.-]{1,64}$/, 'must be letters, digits, ".", "-" or "_"');

export const endpointModel = z.strictObject({
  name: z.string().optional(),
  contextTokens: z.int().positive(),
  outputTokens: z.int().positive().optional(),
  thinkingLevels: z.array(z.enum(THINKING_LEVELS)).optional(),
  /** An older Claude or Gemini model, which takes a number of tokens to think in and no effort. */
  thinksByBudget: z.boolean().optional(),
  /** Behind an OpenAI-compatible server, it caches a prompt only when asked to. */
  cachesOnRequest: z.boolean().optional(),
});

export const endpoint = z.strictObject({
  api: z.enum(APIS),
  url: z.url({ protocol: /^https?$/ }),
  keyVariable: z.string().optional(),
  models: z.record(z.string(), endpointModel),
});

export type Endpoint = z.infer<typeof endpoint>;
export type Api = Endpoint['api'];
export type EndpointModel = z.infer<typeof endpointModel>;

/** All that it takes to reach a server. A local one needs no key. */
export type Connection = Pick<Endpoint, 'api' | 'url'> & { key?: string };

/**
 * The base of an API, from an address as people type or paste it: `localhost:11434`, or the whole path of a request.
 * Of a query, which may hold a key, only Azure's `api-version` is kept.
 */
export function baseUrlOf(typed: string): string | undefined {
  const text = typed.trim().replace(/^["']|["']$/g, '');
  const isLocal = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(\/|$)/i.test(text);
  const full = text.includes('://') ? text : `${isLocal ? 'http' : 'https'}://${text}`;
  if (!URL.canParse(full)) return undefined;
  const { protocol, origin, pathname, username, searchParams } = new URL(full);
  if (!/^https?:$/.test(protocol) || username) return undefined;
  const path = pathname.replace(/(\/(chat\/completions|responses|messages|models(\/[^/]+:\w+)?))?\/*$/, '');
  const version = searchParams.get('api-version');
  return origin + (path || '/v1') + (version ? `?api-version=${encodeURIComponent(version)}` : '');
}
