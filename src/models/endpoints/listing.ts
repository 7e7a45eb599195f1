// The models that a server offers, with what it says of each. Servers agree on little more than the id.
import * as z from 'zod';
import { ModelError } from '../port';
import type { Price } from '../usage';
import { THINKING_LEVELS, type Connection, type EndpointModel } from './endpoint';
import { endpointError } from './errors';

const TIMEOUT_MS = 20_000;

const maybe = <T extends z.ZodType>(shape: T) => shape.optional().catch(undefined);
const tokens = maybe(z.int().positive());
const support = z.object({ supported: z.boolean() }).transform(({ supported }) => supported);
const perMillion = maybe(
  z
    .string()
    .transform((perToken) => Number((Number(perToken) * 1e6).toPrecision(12)))
    .pipe(z.number().nonnegative()),
);

const entry = z.object({
  id: z.string(),
  // Anthropic
  display_name: maybe(z.string()),
  max_input_tokens: tokens,
  max_tokens: tokens,
  capabilities: maybe(
    z.object({
      thinking: z.object({ types: z.object({ adaptive: support, enabled: support, disabled: maybe(support) }) }),
    }),
  ),
  // OpenRouter
  name: maybe(z.string()),
  context_length: tokens,
  supported_parameters: maybe(z.array(z.string())),
  pricing: maybe(
    z.object({
      prompt: perMillion,
      completion: perMillion,
      input_cache_read: perMillion,
      input_cache_write: perMillion,
    }),
  ),
  // vLLM
  max_model_len: tokens,
  // llama.cpp
  meta: maybe(z.object({ n_ctx: tokens })),
});
type Entry = z.infer<typeof entry>;

export interface ListedModel {
  id: string;
  traits: Partial<EndpointModel>;
  price?: Price;
}

function thinkingOf({ capabilities, supported_parameters: parameters }: Entry): Partial<EndpointModel> {
  const types = capabilities?.thinking.types;
  const efforts = ['low', 'medium', 'high'] as const;
  if (types?.adaptive) return { thinkingLevels: types.disabled === false ? [...efforts] : ['off', ...efforts] };
  if (types?.enabled) return { thinkingLevels: [...THINKING_LEVELS], thinksByBudget: true };
  return parameters?.includes('reasoning') ? { thinkingLevels: ['minimal', ...efforts] } : {};
}

function describe(model: Entry): ListedModel {
  const { id, pricing } = model;
  const traits = {
    name: model.display_name ?? model.name,
    contextTokens: model.max_input_tokens ?? model.context_length ?? model.max_model_len ?? model.meta?.n_ctx,
    outputTokens: model.max_tokens,
    ...thinkingOf(model),
    cachesOnRequest: pricing?.input_cache_write ? true : undefined,
  };
  if (pricing?.prompt === undefined) return { id, traits };
  const { prompt: input, completion: output, input_cache_read: cacheRead, input_cache_write: cacheWrite } = pricing;
  return { id, traits, price: { input, output, cacheRead, cacheWrite } };
}

/** Leaves out the models that are known to call no tools. Throws `ModelError`. */
export async function listModels({ api, url, key }: Connection, cancelled: AbortSignal): Promise<ListedModel[]> {
  const headers: Record<string, string> =
    api === 'anthropic'
      ? { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }
      : { ...(key && { authorization: `Bearer ${key}` }) };
  const address = `${url}/models${api === 'anthropic' ? '?limit=1000' : ''}`;
  const signal = AbortSignal.any([cancelled, AbortSignal.timeout(TIMEOUT_MS)]);
  const response = await fetch(address, { headers, signal }).catch((error: unknown) =>
    Promise.reject(endpointError(error, key)),
  );
  if (!response.ok) throw endpointError({ statusCode: response.status, message: response.statusText }, key);
  const list = z.object({ data: z.array(entry).nullable() }).safeParse(await response.json().catch(() => undefined));
  if (!list.success) throw new ModelError('other', `${address} gave no list of models`);
  return (list.data.data ?? []).filter((model) => model.supported_parameters?.includes('tools') ?? true).map(describe);
}
