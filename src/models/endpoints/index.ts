// The model port on the endpoints that the user has added.
import { ModelError, type ModelInfo, type Models } from '../port';
import type { Demand } from './demands';
import type { Endpoint, EndpointModel } from './endpoint';
import { streamFrom } from './stream';

export interface EndpointSource {
  /** By name, as they are now. */
  endpoints(): Record<string, Endpoint>;
  keyOf(name: string, endpoint: Endpoint): Promise<string | undefined>;
}

const infoOf = (provider: string, id: string, model: EndpointModel): ModelInfo => ({
  ref: `${provider}/${id}`,
  provider,
  id,
  name: model.name ?? id,
  family: id,
  maxInputTokens: model.contextTokens,
  thinkingLevels: model.thinkingLevels ?? [],
});

/** The models of `others`, and those of the endpoints. Where both have the same name, the endpoint's counts. */
export function withEndpoints(others: Models, source: EndpointSource): Models {
  const all = () =>
    Object.entries(source.endpoints()).flatMap(([name, endpoint]) =>
      Object.entries(endpoint.models).map(([id, model]) => ({ endpoint, model, info: infoOf(name, id, model) })),
    );
  /** By server and model, for as long as this process runs. */
  const demands = new Map<string, Set<Demand>>();
  function demandsOf(url: string, id: string): Set<Demand> {
    const known = demands.get(`${url} ${id}`) ?? new Set();
    demands.set(`${url} ${id}`, known);
    return known;
  }
  return {
    async list() {
      const own = all().map(({ info }) => info);
      return [...(await others.list()).filter(({ ref }) => !own.some((info) => info.ref === ref)), ...own];
    },
    async open(ref, signal) {
      const found = all().find(({ info }) => info.ref === ref);
      if (!found) return others.open(ref, signal);
      const { endpoint, model, info } = found;
      const { api, url, keyVariable } = endpoint;
      const key = await source.keyOf(info.provider, endpoint);
      if (keyVariable && !key)
        throw new ModelError('refused', `the editor was started without ${keyVariable}, which should hold its key`);
      const connection = { api, url: url.replace(/\/+$/, ''), key };
      const keyAdvice = keyVariable ? `Check the key in ${keyVariable}` : '"Muster: Add Model Endpoint" stores a key';
      const target = { connection, model: { ...model, id: info.id }, demands: demandsOf(url, info.id), keyAdvice };
      return { info, stream: (...args) => streamFrom(target, ...args) };
    },
  };
}
