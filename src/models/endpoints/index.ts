// Implements the model port for the endpoints that the user has added.
import { ModelError, type ModelInfo, type Models } from '../port';
import { knownModel } from '../prices';
import type { Demand } from './demands';
import { USUAL_CONTEXT_TOKENS, type Endpoint } from './endpoint';
import { streamFrom } from './stream';

export interface EndpointSource {
  /** Returns the current endpoints, by name. */
  endpoints(): Record<string, Endpoint>;
  keyOf(name: string, endpoint: Endpoint): Promise<string | undefined>;
}

interface Entry {
  ref: string;
  provider: string;
  endpoint: Endpoint;
  id: string;
  written: Endpoint['models'][string];
}

async function describe({ ref, provider, endpoint, id, written }: Entry) {
  const contextTokens =
    written.contextTokens ?? (await knownModel(id, endpoint.url))?.contextTokens ?? USUAL_CONTEXT_TOKENS;
  const { name = id, thinkingLevels = [] } = written;
  const info: ModelInfo = { ref, provider, id, name, family: id, maxInputTokens: contextTokens, thinkingLevels };
  return { info, model: { ...written, contextTokens, id } };
}

/** The models of `others`, and those of the endpoints. Where both have the same name, the endpoint's counts. */
export function withEndpoints(others: Models, source: EndpointSource): Models {
  const all = (): Entry[] =>
    Object.entries(source.endpoints()).flatMap(([provider, endpoint]) =>
      Object.entries(endpoint.models).map(([id, written]) => ({
        ref: `${provider}/${id}`,
        provider,
        endpoint,
        id,
        written,
      })),
    );
  /** The demands learned so far, by server and model. They are kept for as long as this process runs. */
  const demands = new Map<string, Set<Demand>>();
  function demandsOf(url: string, id: string): Set<Demand> {
    const known = demands.get(`${url} ${id}`) ?? new Set();
    demands.set(`${url} ${id}`, known);
    return known;
  }
  return {
    async list() {
      const own = (await Promise.all(all().map(describe))).map(({ info }) => info);
      return [...(await others.list()).filter(({ ref }) => !own.some((info) => info.ref === ref)), ...own];
    },
    async open(ref, signal) {
      const found = all().find((entry) => entry.ref === ref);
      if (!found) return others.open(ref, signal);
      const { endpoint } = found;
      const { model, info } = await describe(found);
      const { api, url, keyVariable } = endpoint;
      const key = await source.keyOf(info.provider, endpoint);
      if (keyVariable && !key)
        throw new ModelError('refused', `the editor was started without ${keyVariable}, which should hold its key`);
      const connection = { api, url: url.replace(/\/+$/, ''), key };
      const keyAdvice = keyVariable
        ? `Check the key in ${keyVariable}`
        : 'To store a key, run "Muster: Add Model Endpoint"';
      const target = { connection, model, demands: demandsOf(url, info.id), keyAdvice };
      return { info, stream: (...args) => streamFrom(target, ...args) };
    },
  };
}
