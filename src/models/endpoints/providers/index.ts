import type { Api } from '../endpoint';
import type { Provider } from './provider';

/** Each loads with the first request that it serves. */
export const PROVIDERS: Record<Api, () => Promise<Provider>> = {
  openai: () => import('./openai-compatible.lazy'),
  'openai-responses': () => import('./openai.lazy'),
  anthropic: () => import('./anthropic.lazy'),
  google: () => import('./google.lazy'),
  azure: () => import('./azure.lazy'),
  openrouter: () => import('./openrouter.lazy'),
  deepseek: () => import('./deepseek.lazy'),
};
