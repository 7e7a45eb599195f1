// The models that a server offers, with what it says of each. Servers agree on little more than the id.
import * as z from 'zod';
import { ModelError } from '../port';
import type { Price } from '../usage';
import { THINKING_LEVELS, type Api, type Connection, type EndpointModel } from './endpoint';
import { endpointError } from './errors';
import { deploymentIn, routeOf } from './route';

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
  // Groq, Mistral
  context_window: tokens,
  max_context_length: tokens,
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
  const { id, pricing, max_input_tokens, context_length, max_model_len, context_window, max_context_length } = model;
  const sizes = [max_input_tokens, context_length, max_model_len, context_window, max_context_length];
  const traits = {
    name: model.display_name ?? model.name,
    contextTokens: sizes.find(Boolean) ?? model.meta?.n_ctx,
    outputTokens: model.max_tokens,
    ...thinkingOf(model),
    cachesOnRequest: pricing?.input_cache_write ? true : undefined,
  };
  if (pricing?.prompt === undefined) return { id, traits };
  const { prompt: input, completion: output, input_cache_read: cacheRead, input_cache_write: cacheWrite } = pricing;
  return { id, traits, price: { input, output, cacheRead, cacheWrite } };
}

const usualList = z
  .object({ data: z.array(entry).nullable() })
  .transform(({ data }) => (data ?? []).filter((model) => model.supported_parameters?.includes('tools') ?? true))
  .transform((models) => models.map(describe));

const googleEntry = z.object({
  name: z.string(),
  displayName: maybe(z.string()),
  inputTokenLimit: tokens,
  thinking: maybe(z.boolean()),
  supportedGenerationMethods: maybe(z.array(z.string())),
});

const googleList = z.object({ models: z.array(googleEntry) }).transform(({ models }) =>
  models
    .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
    .map(({ name, displayName, inputTokenLimit, thinking }): ListedModel => {
      const id = name.replace(/^models\//, '');
      // Gemini's text models all take these two, or a budget. Gemma and the image models take other levels.
      const isUsual = thinking && id.startsWith('gemini-') && !id.includes('-image');
      const thinkingLevels: EndpointModel['thinkingLevels'] = isUsual ? ['low', 'high'] : undefined;
      return { id, traits: { name: displayName, contextTokens: inputTokenLimit, thinkingLevels } };
    }),
);

/** For providers whose list says nothing of thinking: the levels that all their reasoning models take. */
function usualLevels(api: Api, id: string): EndpointModel['thinkingLevels'] {
  if (api === 'deepseek') return ['off', 'low', 'high'];
  const reasons =
    api === 'openai-responses' && /^(gpt-[5-9]|o\d)/.test(id) && !/-(chat|pro)|^o1-(mini|preview)/.test(id);
  return reasons ? ['low', 'medium', 'high'] : undefined;
}

function listRequest(api: Api, key: string | undefined): { query: string; headers: Record<string, string> } {
  const keyIn = (header: string, scheme = '') => (key ? { [header]: scheme + key } : {});
  if (api === 'anthropic')
    return { query: '?limit=1000', headers: { 'anthropic-version': '2023-06-01', ...keyIn('x-api-key') } };
  if (api === 'google') return { query: '?pageSize=1000', headers: keyIn('x-goog-api-key') };
  return { query: '', headers: keyIn('authorization', 'Bearer ') };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Leaves out the models that are known to call no tools. Throws `ModelError`. */
export async function listModels(connection: Connection, cancelled: AbortSignal): Promise<ListedModel[]> {
  const { key } = connection;
  const route = routeOf(connection);
  const { api, base } = route;
  // Azure lists the models that could be deployed, but a model's id is its deployment's name. So the id is taken from
  // the address.
  if (api === 'azure') return [deploymentIn(base) ?? []].flat().map((id) => ({ id, traits: {} }));

  const { fetchWith } = await import('./http.lazy');
  const { query, headers } = listRequest(api, key);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = AbortSignal.any([cancelled, timeout]);
  const [response, responseBody] = await fetchWith(route.query)(`${base}/models${query}`, { headers, signal })
    .then(async (answer) => [answer, await answer.text()] as const)
    .catch((error: unknown) => {
      if (timeout.aborted) throw new ModelError('unreachable', `it sent no answer in ${TIMEOUT_MS / 1000} s`);
      throw endpointError(error, key);
    });
  if (!response.ok)
    throw endpointError({ statusCode: response.status, message: response.statusText, responseBody }, key);
  const { data: listed } = (api === 'google' ? googleList : usualList).safeParse(jsonIn(responseBody));
  if (!listed) throw new ModelError('other', `${base}/models gave no list of models`);
  return listed.map(({ id, traits, ...rest }) => ({
    id,
    ...rest,
    traits: { ...traits, thinkingLevels: traits.thinkingLevels ?? usualLevels(api, id) },
  }));
}
