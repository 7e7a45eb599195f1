import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { effortOf, mapReplies, NO_SIGNATURE, type Call, type SentReply, type Setup } from './provider';

/** The package stores a call's signature under the provider's name, but looks for it only under this name. */
const NAME = 'google';

/** OpenAI's thinking models refuse `max_tokens`, and not every other server knows the newer field. */
const refusesMaxTokens = (id: string): boolean => /^(gpt-[5-9]|o\d)/.test(id);

/** Of calls that are made together, the first has the signature. */
function withSignature(reply: SentReply): SentReply {
  const first = reply.content.find(({ type }) => type === 'tool-call');
  const providerOptions = { [NAME]: { thoughtSignature: NO_SIGNATURE } };
  return { ...reply, content: reply.content.map((part) => (part === first ? { providerOptions, ...part } : part)) };
}

/** The package leaves out reasoning that is empty, and some servers take an empty string for none. */
const withReasoning = (reply: SentReply): SentReply =>
  reply.providerOptions || reply.content.some((part) => part.type === 'reasoning' && part.text)
    ? reply
    : { ...reply, content: [{ type: 'reasoning', text: ' ' }, ...reply.content] };

export function callOf({ baseURL, key, fetch, model, thinking, demands, messages }: Setup): Call {
  const { id, outputTokens, cachesOnRequest } = model;
  const signed = demands.has('signatures') ? mapReplies(messages, withSignature) : messages;
  const options = {
    reasoningEffort: effortOf(thinking),
    cache_control: cachesOnRequest ? { type: 'ephemeral' } : undefined,
  };
  return {
    model: createOpenAICompatible({ name: NAME, baseURL, apiKey: key, fetch, includeUsage: true })(id),
    messages: demands.has('reasoning') ? mapReplies(signed, withReasoning) : signed,
    ...(refusesMaxTokens(id)
      ? { providerOptions: { [NAME]: { ...options, max_completion_tokens: outputTokens } }, maxOutputTokens: undefined }
      : { providerOptions: { [NAME]: options } }),
  };
}
