// One request to an endpoint.
import type { LanguageModel, LanguageModelUsage, ProviderMetadata } from 'ai';
import * as z from 'zod';
import { ModelError, type ModelRequest, type ReplyPart, type Thoughts, type Usage } from '../port';
import type { Connection, EndpointModel } from './endpoint';
import { endpointError } from './errors';
import { promptOf } from './prompt';

type Sdk = typeof import('./sdk.lazy');

const THINKING_BUDGETS: Partial<Record<string, number>> = { minimal: 1024, low: 4096, medium: 10_000, high: 24_000 };

function anthropicOptions({ thinksByBudget }: EndpointModel, level: string | undefined): ProviderMetadata[string] {
  if (level === undefined) return {};
  if (level === 'off') return { thinking: { type: 'disabled' } };
  if (thinksByBudget) return { thinking: { type: 'enabled', budgetTokens: THINKING_BUDGETS[level] } };
  return { thinking: { type: 'adaptive' }, effort: level };
}

/** OpenAI's thinking models refuse `max_tokens`, and not every other server knows the newer field. */
const refusesMaxTokens = (id: string): boolean => /^(gpt-[5-9]|o\d)/.test(id);

const openAiOptions = ({ cachesOnRequest }: EndpointModel, level: string | undefined): ProviderMetadata[string] => ({
  reasoningEffort: level === 'off' ? 'none' : level,
  cache_control: cachesOnRequest ? { type: 'ephemeral' } : undefined,
});

/** The address and the key are always given, or the SDK would take them from the environment. */
const modelAt = (sdk: Sdk, { api, url: baseURL, key }: Connection, id: string): LanguageModel =>
  api === 'anthropic'
    ? sdk.createAnthropic({ baseURL, apiKey: key ?? 'none' })(id)
    : sdk.createOpenAICompatible({ name: api, baseURL, apiKey: key, includeUsage: true })(id);

/** OpenRouter says what a request has cost. Where the user has given it a provider's key, that provider bills the most. */
const billed = z
  .object({
    cost: z.number().nonnegative(),
    is_byok: z.boolean().catch(false),
    cost_details: z.object({ upstream_inference_cost: z.number() }).catch({ upstream_inference_cost: 0 }),
  })
  .transform(({ cost, is_byok, cost_details }) => cost + (is_byok ? cost_details.upstream_inference_cost : 0));

/** Some servers count a reply's thinking only in the total. */
const counted = z.object({ total_tokens: z.number() }).catch({ total_tokens: 0 });

function usageOf({ inputTokens: input, outputTokens: output, inputTokenDetails, raw }: LanguageModelUsage): Usage[] {
  if (!input || output === undefined) return [];
  const { cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = inputTokenDetails;
  const withThinking = Math.max(output, counted.parse(raw).total_tokens - input);
  return [{ input, output: withThinking, cacheRead, cacheWrite, cost: billed.safeParse(raw).data }];
}

const seal = z.object({ signature: z.string(), redactedData: z.string() }).partial().catch({});

/** The SDK sends all thinking back as `reasoning_content`, which servers that call it `reasoning` may refuse. */
const inReasoning = z.object({
  choices: z.tuple([
    z.object({ delta: z.object({ reasoning: z.string().min(1), reasoning_content: z.null().optional() }) }),
  ]),
});

export async function* streamFrom(
  connection: Connection,
  { id, ...traits }: EndpointModel & { id: string },
  request: ModelRequest,
  signal: AbortSignal,
): AsyncIterable<ReplyPart> {
  const sdk = await import('./sdk.lazy');
  const { api, url, key } = connection;
  const { digest, ...prompt } = promptOf(`${url} ${id}`, request);
  const options = (api === 'anthropic' ? anthropicOptions : openAiOptions)(traits, request.thinking);
  const result = sdk.streamText({
    ...prompt,
    model: modelAt(sdk, connection, id),
    tools: Object.fromEntries(
      request.tools.map(({ name, description, inputSchema }) => [
        name,
        { description, inputSchema: sdk.jsonSchema(inputSchema) },
      ]),
    ),
    ...(api === 'openai' && refusesMaxTokens(id)
      ? { providerOptions: { [api]: { ...options, max_completion_tokens: traits.outputTokens } } }
      : { providerOptions: { [api]: options }, maxOutputTokens: traits.outputTokens }),
    abortSignal: signal,
    includeRawChunks: api === 'openai',
    // The team shares one back-off, and the SDK's own report of an error would print the whole request.
    maxRetries: 0,
    onError: () => undefined,
  });

  let field: string | undefined;
  try {
    for await (const part of result.fullStream) {
      switch (part.type) {
        case 'start':
          break;
        case 'raw':
          if (inReasoning.safeParse(part.rawValue).success) field = 'reasoning';
          break;
        case 'text-delta':
          yield { kind: 'text', text: part.text };
          break;
        case 'tool-call':
          yield { kind: 'call', name: part.toolName, input: part.input };
          break;
        case 'error':
          throw endpointError(part.error, key);
        case 'finish-step':
          for (const usage of usageOf(part.usage)) yield { kind: 'usage', usage };
          if (part.rawFinishReason === undefined) throw new ModelError('unreachable', 'its reply was cut off');
          if (part.finishReason === 'content-filter') throw new ModelError('other', 'it declined to answer');
          break;
        default:
          yield { kind: 'other' };
      }
    }
    const parts: Thoughts['parts'] = (await result.reasoning).map(({ text, providerMetadata }) => ({
      text,
      ...seal.parse(providerMetadata?.anthropic),
    }));
    if (parts.length > 0) yield { kind: 'thoughts', thoughts: { after: digest, field, parts } };
  } catch (error) {
    throw error instanceof ModelError ? error : endpointError(error, key);
  }
}
