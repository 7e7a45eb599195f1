import { createDeepSeek } from '@ai-sdk/deepseek';
import type { ProviderMetadata } from 'ai';
import { mapReplies, NO_KEY, type Call, type SentReply, type Setup } from './provider';

function thinkingOptions(level: string | undefined): ProviderMetadata[string] {
  if (level === undefined) return {};
  if (level === 'off') return { thinking: { type: 'disabled' } };
  return { thinking: { type: 'enabled' }, reasoningEffort: level === 'minimal' ? 'low' : level };
}

/** Adds empty reasoning to a reply. The package does this itself only for the models that it knows. */
const withReasoning = (reply: SentReply): SentReply => ({
  ...reply,
  content: [{ type: 'reasoning', text: '' }, ...reply.content],
});

export function callOf({ baseURL, key, fetch, model, thinking, demands, messages }: Setup): Call {
  return {
    model: createDeepSeek({ baseURL, apiKey: key ?? NO_KEY, fetch })(model.id),
    providerOptions: { deepseek: thinkingOptions(thinking) },
    messages: demands.has('reasoning') ? mapReplies(messages, withReasoning) : messages,
  };
}
