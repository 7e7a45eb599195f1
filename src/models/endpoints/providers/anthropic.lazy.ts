import { createAnthropic } from '@ai-sdk/anthropic';
import type { ProviderMetadata } from 'ai';
import {
  mapReplies,
  NO_KEY,
  THINKING_BUDGETS,
  type Call,
  type SentMessage,
  type SentReply,
  type Setup,
} from './provider';

const MOST_OUTPUT_TOKENS = 32_000;

function thinkingOptions({ model, thinking }: Setup): ProviderMetadata[string] {
  if (thinking === undefined) return {};
  if (thinking === 'off') return { thinking: { type: 'disabled' } };
  if (model.thinksByBudget) return { thinking: { type: 'enabled', budgetTokens: THINKING_BUDGETS[thinking] } };
  return { thinking: { type: 'adaptive' }, effort: thinking };
}

/** The API needs a limit. The package knows Claude's, and gives any other model 4,096 tokens, too few to write a file. */
function outputTokensOf({ model: { id, outputTokens, contextTokens }, demands }: Setup): number | undefined {
  if (outputTokens || id.includes('claude-') || demands.has('short-replies')) return outputTokens;
  return Math.max(4096, Math.min(MOST_OUTPUT_TOKENS, Math.floor(contextTokens / 5)));
}

/**
 * Other makers' servers want thinking with every reply, but do not sign it. The package sends only signed thinking, so
 * an empty signature is added.
 */
function withThinking(reply: SentReply): SentReply {
  const blank: SentReply['content'] = [{ type: 'reasoning', text: ' ' }];
  const content = reply.content.some(({ type }) => type === 'reasoning') ? reply.content : [...blank, ...reply.content];
  return {
    ...reply,
    content: content.map((part) =>
      part.type === 'reasoning' && !part.providerOptions?.anthropic
        ? { ...part, providerOptions: { anthropic: { signature: '' } } }
        : part,
    ),
  };
}

const cachedUpTo = (message: SentMessage): SentMessage => ({
  ...message,
  providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
});

export function callOf(setup: Setup): Call {
  const { baseURL, key, fetch, model, demands } = setup;
  const messages = demands.has('reasoning') ? mapReplies(setup.messages, withThinking) : setup.messages;
  return {
    model: createAnthropic({ baseURL, apiKey: key ?? NO_KEY, fetch })(model.id),
    providerOptions: { anthropic: thinkingOptions(setup) },
    maxOutputTokens: outputTokensOf(setup),
    messages: messages.map((one, index) =>
      one.role === 'system' || index === messages.length - 1 ? cachedUpTo(one) : one,
    ),
  };
}
