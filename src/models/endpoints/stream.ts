// One request to an endpoint.
import type { FinishReason } from 'ai';
import * as z from 'zod';
import { ModelError, type ModelRequest, type ReplyPart } from '../port';
import { demandIn, type Demand } from './demands';
import type { Connection, EndpointModel } from './endpoint';
import { endpointError } from './errors';
import { promptOf } from './prompt';
import { PROVIDERS } from './providers';
import { usageOf } from './reported-usage';
import { routeOf } from './route';
import { piecesOf } from './thoughts';

export interface Target {
  connection: Connection;
  model: EndpointModel & { id: string };
  /** The demands that this server has made so far. A request may add to them. */
  demands: Set<Demand>;
  /** Advice that is added to the server's message if it refuses the key. */
  keyAdvice?: string;
}

/** Matches a chunk from a server that sends reasoning as `reasoning` instead of `reasoning_content`. */
const inReasoning = z.object({
  choices: z.tuple([
    z.object({ delta: z.object({ reasoning: z.string().min(1), reasoning_content: z.null().optional() }) }),
  ]),
});

async function start(target: Target, request: ModelRequest, signal: AbortSignal, onAlive?: () => void) {
  const { connection, model, demands } = target;
  const { url, key } = connection;
  const { api, base, query } = routeOf(connection, demands);
  const [sdk, { fetchWith }, provider] = await Promise.all([
    import('./sdk.lazy'),
    import('./http.lazy'),
    PROVIDERS[api](),
  ]);
  const mayBeClaude = api === 'anthropic' || (api === 'openrouter' && /claude|^openrouter\//.test(model.id));
  const bindsReasoning = mayBeClaude && !demands.has('reasoning');
  const prompt = promptOf({ api, url, id: model.id, bindsReasoning }, request);
  const setup = { baseURL: base, key, fetch: fetchWith(query, onAlive), model, thinking: request.thinking, demands };
  const { isResponses, messages = prompt.messages, ...call } = provider.callOf({ ...setup, messages: prompt.messages });
  const result = sdk.streamText({
    maxOutputTokens: model.outputTokens,
    ...call,
    system: messages.filter((message) => message.role === 'system'),
    messages: messages.filter(({ role }) => role !== 'system'),
    tools: Object.fromEntries(
      request.tools.map(({ name, description, inputSchema }) => [
        name,
        { description, inputSchema: sdk.jsonSchema(inputSchema), strict: isResponses ? false : undefined },
      ]),
    ),
    abortSignal: signal,
    includeRawChunks: api === 'openai',
    // The team shares one back-off, and the SDK's own report of an error would print the whole request.
    maxRetries: 0,
    onError: () => undefined,
  });
  return { result, isResponses, origin: prompt.origin };
}

/** `said` is the reason in the provider's words. */
function checkEnd(reason: FinishReason, said: string | undefined, isResponses = false): void {
  if (reason === 'content-filter') throw new ModelError('other', 'it declined to answer');
  if (said === undefined && (!isResponses || reason === 'other' || reason === 'error'))
    throw new ModelError('unreachable', 'its reply was cut off');
  if (reason !== 'error') return;
  throw new ModelError(said?.startsWith('MALFORMED') ? 'other' : 'unreachable', `its reply ended with "${said}"`);
}

async function* replyOf({ result, isResponses, origin }: Awaited<ReturnType<typeof start>>): AsyncIterable<ReplyPart> {
  let field: string | undefined;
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
        throw part.error;
      case 'finish-step': {
        const usage = usageOf(part.usage);
        if (usage) yield { kind: 'usage', usage };
        checkEnd(part.finishReason, part.rawFinishReason, isResponses);
        if (part.finishReason === 'length') yield { kind: 'cut' };
        break;
      }
      default:
        yield { kind: 'other' };
    }
  }
  const content = piecesOf(await result.content);
  if (content.some(({ type, metadata }) => type !== 'text' || metadata))
    yield { kind: 'thoughts', thoughts: { ...origin, field, content, parts: [] } };
}

/** A request that the server refuses with a new demand is made again, with that demand met. Throws `ModelError`. */
export async function* streamFrom(
  target: Target,
  request: ModelRequest,
  signal: AbortSignal,
  onAlive?: () => void,
): AsyncIterable<ReplyPart> {
  const demands = new Set(target.demands);
  let hasBegun = false;
  for (;;) {
    const started = await start({ ...target, demands }, request, signal, onAlive);
    try {
      for await (const part of replyOf(started)) {
        // The demands are remembered only now, when it is certain that meeting them has helped.
        if (!hasBegun) for (const demand of demands) target.demands.add(demand);
        hasBegun = true;
        yield part;
      }
      return;
    } catch (thrown) {
      const error =
        thrown instanceof ModelError ? thrown : endpointError(thrown, target.connection.key, target.keyAdvice);
      const demand = demandIn(error);
      if (hasBegun || !demand || demands.has(demand)) throw error;
      demands.add(demand);
    }
  }
}
