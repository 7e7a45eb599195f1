import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import { effortOf, mapReplies, NO_KEY, NO_SIGNATURE, type Call, type SentReply, type Setup } from './provider';

/**
 * OpenRouter adds no signature for Gemini to a call that another model made. It accepts one detail per reply, with the
 * id of the reply's first call.
 */
function withSignature(reply: SentReply): SentReply {
  const first = reply.content.find((part) => part.type === 'tool-call');
  if (!first || reply.content.some(({ providerOptions }) => providerOptions)) return reply;
  const detail = { type: 'reasoning.encrypted', format: 'google-gemini-v1', index: 0, data: NO_SIGNATURE };
  return { ...reply, providerOptions: { openrouter: { reasoning_details: [{ ...detail, id: first.toolCallId }] } } };
}

export function callOf({ baseURL, key, fetch, model, thinking, demands, messages }: Setup): Call {
  return {
    model: createOpenRouter({ baseURL, apiKey: key ?? NO_KEY, fetch, compatibility: 'strict' }).chat(model.id),
    messages: demands.has('signatures') ? mapReplies(messages, withSignature) : messages,
    providerOptions: {
      openrouter: {
        reasoning: thinking === undefined ? undefined : { effort: effortOf(thinking) },
        cache_control: model.cachesOnRequest ? { type: 'ephemeral' } : undefined,
      },
    },
  };
}
