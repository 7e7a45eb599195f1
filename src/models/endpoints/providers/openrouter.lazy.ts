import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import { effortOf, NO_KEY, type Call, type Setup } from './provider';

export function callOf({ baseURL, key, fetch, model, thinking }: Setup): Call {
  return {
    model: createOpenRouter({ baseURL, apiKey: key ?? NO_KEY, fetch, compatibility: 'strict' }).chat(model.id),
    providerOptions: {
      openrouter: {
        reasoning: thinking === undefined ? undefined : { effort: effortOf(thinking) },
        cache_control: model.cachesOnRequest ? { type: 'ephemeral' } : undefined,
      },
    },
  };
}
