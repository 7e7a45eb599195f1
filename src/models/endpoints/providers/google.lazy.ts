import { createGoogleGenerativeAI } from '@ai-sdk/google';
import type { ProviderMetadata } from 'ai';
import { NO_KEY, THINKING_BUDGETS, type Call, type Setup } from './provider';

function thinkingOptions({ model, thinking }: Setup): ProviderMetadata[string] {
  if (thinking === undefined) return {};
  const byBudget = model.thinksByBudget ?? model.id.includes('gemini-2.');
  const hasLevel = !byBudget && thinking !== 'off';
  return { thinkingConfig: hasLevel ? { thinkingLevel: thinking } : { thinkingBudget: THINKING_BUDGETS[thinking] } };
}

export function callOf(setup: Setup): Call {
  const { baseURL, key, fetch, model } = setup;
  return {
    model: createGoogleGenerativeAI({ baseURL, apiKey: key ?? NO_KEY, fetch })(model.id),
    providerOptions: { google: thinkingOptions(setup) },
  };
}
