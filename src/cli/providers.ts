// `anthropic/<id>`, `openai/<id>` and the like need no settings: their endpoints are made from the usual variables.
import { baseUrlOf, USUAL_CONTEXT_TOKENS, type Endpoint, type EndpointModel } from '../models/endpoints/endpoint';
import { listModels } from '../models/endpoints/listing';
import { knownModel } from '../models/prices';
import { UsageError } from './exit-codes';

const LISTING_TIMEOUT_MS = 5000;

/** `contextTokens` is for a model whose size neither its server nor the price list gives. */
export const PROVIDERS = [
  {
    name: 'anthropic',
    api: 'anthropic',
    url: 'https://api.anthropic.com/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
    contextTokens: 200_000,
  },
  {
    name: 'openai',
    api: 'openai',
    url: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariable: 'OPENAI_API_KEY',
    contextTokens: USUAL_CONTEXT_TOKENS,
  },
  {
    name: 'google',
    api: 'google',
    url: 'https://generativelanguage.googleapis.com/v1beta',
    urlVariable: 'GEMINI_BASE_URL',
    keyVariable: 'GEMINI_API_KEY',
    contextTokens: USUAL_CONTEXT_TOKENS,
  },
  {
    name: 'openrouter',
    api: 'openrouter',
    url: 'https://openrouter.ai/api/v1',
    urlVariable: 'OPENROUTER_BASE_URL',
    keyVariable: 'OPENROUTER_API_KEY',
    contextTokens: USUAL_CONTEXT_TOKENS,
  },
  {
    name: 'deepseek',
    api: 'deepseek',
    url: 'https://api.deepseek.com/v1',
    urlVariable: 'DEEPSEEK_BASE_URL',
    keyVariable: 'DEEPSEEK_API_KEY',
    contextTokens: USUAL_CONTEXT_TOKENS,
  },
] as const;
type Provider = (typeof PROVIDERS)[number];

/** For the command's help and advice. */
export const PROVIDER_MODELS = PROVIDERS.map(({ name }) => `${name}/<id>`).join(', ');

function urlOf({ name, url, urlVariable }: Provider, env: NodeJS.ProcessEnv): string {
  const base = baseUrlOf(env[urlVariable]?.trim() || url);
  if (!base) throw new UsageError(`${urlVariable} must be an address such as ${url}, with no key in it.`);
  // Anthropic's own clients add the version to this variable.
  return name === 'anthropic' && !base.endsWith('/v1') ? `${base}/v1` : base;
}

async function endpointOf(provider: Provider, ids: string[], env: NodeJS.ProcessEnv): Promise<Endpoint> {
  const { api, keyVariable, contextTokens } = provider;
  const [url, key] = [urlOf(provider, env), env[keyVariable]?.trim()];
  // Not every server lists its models. If the key or the address is wrong, the first request says so.
  const listed = key
    ? await listModels({ api, url, key }, AbortSignal.timeout(LISTING_TIMEOUT_MS)).catch(() => [])
    : [];
  async function describe(id: string): Promise<[string, EndpointModel]> {
    const traits = listed.find((model) => model.id === id)?.traits;
    const size = traits?.contextTokens ?? (await knownModel(id, url))?.contextTokens;
    return [id, { ...traits, contextTokens: size ?? contextTokens }];
  }
  return { api, url, keyVariable, models: Object.fromEntries(await Promise.all(ids.map(describe))) };
}

/**
 * Returns the user's `own` endpoints, plus any others that `models` need. If one of the user's endpoints points at a
 * known provider and names no key variable, it gets that provider's usual variable. Its key is stored in the editor,
 * where the command cannot read it.
 */
export async function withProviders(
  own: Record<string, Endpoint>,
  models: string[],
  env: NodeJS.ProcessEnv,
): Promise<Record<string, Endpoint>> {
  const endpoints = { ...own };
  const ownIds = Object.values(own).flatMap((endpoint) => Object.keys(endpoint.models));
  for (const provider of PROVIDERS) {
    const { name, url, keyVariable } = provider;
    // `google/gemini-2.5-pro` is also a model id at OpenRouter. If there is no key for Google, it is taken to mean the
    // user's own endpoint.
    const meant = env[keyVariable]?.trim() ? models : models.filter((ref) => !ownIds.includes(ref));
    const ids = meant.filter((ref) => ref.startsWith(`${name}/`)).map((ref) => ref.slice(name.length + 1));
    const taken = own[name];
    if (ids.includes('')) throw new UsageError(`Give a model's id after "${name}/".`);
    if (taken?.url === url) endpoints[name] = { keyVariable, ...taken };
    else if (!taken && ids.length > 0) endpoints[name] = await endpointOf(provider, ids, env);
  }
  return endpoints;
}
