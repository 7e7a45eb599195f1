import { createOpenAI } from '@ai-sdk/openai';
import { NO_KEY, type Call, type Setup } from './provider';
import { responsesCall } from './responses';

export function callOf(setup: Setup): Call {
  const { baseURL, key, fetch, model } = setup;
  return responsesCall('openai', createOpenAI({ baseURL, apiKey: key ?? NO_KEY, fetch }).responses(model.id), setup);
}
