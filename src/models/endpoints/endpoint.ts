// A server that Muster calls itself, as `muster.endpoints` describes it.
import { isIP } from 'node:net';
import * as z from 'zod';

export const THINKING_LEVELS = ['off', 'minimal', 'low', 'medium', 'high'] as const;

/** `openai` is Chat Completions, which most servers speak. */
export const APIS = ['openai', 'openai-responses', 'anthropic', 'google', 'azure', 'openrouter', 'deepseek'] as const;

/** A local server charges nothing, and its own options set the size of the context. */
export function isLocal(url: string): boolean {
  const { hostname } = new URL(url);
  return isIP(hostname) !== 0 || !hostname.includes('.') || /\.(localhost|local|lan|internal)$/.test(hostname);
}

export const endpointName = z.string().regex(/^[\w.-]{1,64}$/, 'must be letters, digits, ".", "-" or "_"');

export const endpointModel = z.strictObject({
  name: z.string().optional(),
  contextTokens: z.int().positive().optional(),
  outputTokens: z.int().positive().optional(),
  thinkingLevels: z.array(z.enum(THINKING_LEVELS)).optional(),
  /** Set for an older Claude or Gemini model, which takes a token budget for thinking instead of an effort level. */
  thinksByBudget: z.boolean().optional(),
  /** Set for a model behind an OpenAI-compatible server that caches a prompt only when asked to. */
  cachesOnRequest: z.boolean().optional(),
});

export const endpoint = z
  .strictObject({
    api: z.enum(APIS),
    url: z.url({ protocol: /^https?$/ }),
    keyVariable: z.string().optional(),
    models: z.record(z.string(), endpointModel),
  })
  .superRefine(({ url, models }, context) => {
    // A hosted server refuses a prompt that is too long, but a local one may silently drop part of it. So a local
    // model's size must be given.
    if (!URL.canParse(url) || !isLocal(url)) return;
    for (const [id, { contextTokens }] of Object.entries(models))
      if (contextTokens === undefined)
        context.addIssue({
          code: 'custom',
          path: ['models', id, 'contextTokens'],
          message: 'must be set for a local server',
        });
  });

export type Endpoint = z.infer<typeof endpoint>;
export type Api = Endpoint['api'];
/** A model whose context size is known, even if the settings leave it out. */
export type EndpointModel = z.infer<typeof endpointModel> & { contextTokens: number };

/**
 * The size assumed for a hosted model whose size is unknown. If that is too much, the server's refusal leads to a
 * compaction.
 */
export const USUAL_CONTEXT_TOKENS = 128_000;

/** All that it takes to reach a server. A local one needs no key. */
export type Connection = Pick<Endpoint, 'api' | 'url'> & { key?: string };

/**
 * Returns an API's base URL from an address as people type or paste it, such as `localhost:11434` or a request's whole
 * path. The query may hold a key, so only Azure's `api-version` is kept from it.
 */
export function baseUrlOf(typed: string): string | undefined {
  const text = typed.trim().replace(/^["']|["']$/g, '');
  const isPlain = /^(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(\/|$)/i.test(text);
  const full = text.includes('://') ? text : `${isPlain ? 'http' : 'https'}://${text}`;
  if (!URL.canParse(full)) return undefined;
  const { protocol, origin, pathname, username, searchParams } = new URL(full);
  if (!/^https?:$/.test(protocol) || username) return undefined;
  const path = pathname.replace(/(\/(chat\/completions|responses|messages|models(\/[^/]+:\w+)?))?\/*$/, '');
  const version = searchParams.get('api-version');
  return origin + (path || '/v1') + (version ? `?api-version=${encodeURIComponent(version)}` : '');
}
