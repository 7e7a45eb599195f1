// Which provider's package speaks to an endpoint, and at what address.
import type { Demand } from './demands';
import type { Api, Connection } from './endpoint';

export interface Route {
  api: Api;
  /** With no query, and no slash at its end. */
  base: string;
  query: string;
}

/** A provider's own address gets that provider's package, also where the endpoint is set up as OpenAI-compatible. */
const OWN_ADDRESSES: [Api, RegExp][] = [
  ['openai-responses', /^https:\/\/(\w+\.)?api\.openai\.com\/v1$/],
  ['openrouter', /^https:\/\/(\w+\.)?openrouter\.ai\/api\/v1$/],
  ['deepseek', /^https:\/\/api\.deepseek\.com(\/v1|\/beta)?$/],
  ['google', /^https:\/\/generativelanguage\.googleapis\.com\/v1\w*(\/openai)?$/],
  ['azure', /^https:\/\/[^/]+\.azure\.com\/openai\/deployments\/[^/]+$/],
];

/** The name of the deployment, if the address is that of one of Azure's. */
export const deploymentIn = (base: string): string | undefined => /\/deployments\/([^/]+)$/.exec(base)?.[1];

/** Azure has the Responses API at `/openai/v1`, which takes no dated version. */
function azureRoute(base: string, query: string, wantsResponses: boolean): Route {
  if (deploymentIn(base) && !wantsResponses) return { api: 'azure', base, query };
  const { origin, pathname } = new URL(base);
  const path = pathname.replace(/^\/(v1)?$|\/openai(\/v1|\/deployments\/[^/]+)?$/, '/openai/v1');
  return { api: 'azure', base: origin + path, query: path.endsWith('/openai/v1') ? '' : query };
}

export function routeOf(connection: Connection, demands: ReadonlySet<Demand> = new Set()): Route {
  const { origin, pathname, search: query } = new URL(connection.url);
  const base = origin + pathname.replace(/\/+$/, '');
  const own = connection.api === 'openai' ? OWN_ADDRESSES.find(([, address]) => address.test(base)) : undefined;
  const api = own?.[0] ?? connection.api;
  const wantsResponses = demands.has('responses');
  if (api === 'azure') return azureRoute(base, query, wantsResponses);
  if (api === 'google') return { api, base: base.replace(/\/openai$/, ''), query };
  return { api: api === 'openai' && wantsResponses ? 'openai-responses' : api, base, query };
}
