// What a published price list says of a model: its price and the size of its context.
import type { ModelPrice } from '@pydantic/genai-prices';
import { isLocal } from './endpoints/endpoint';
import type { Models } from './port';
import type { Price, TieredPrice } from './usage';

/**
 * The package contains no date, so `date` is the day on which that version was published. A test checks that the
 * version is the installed one.
 */
export const PRICE_LIST = { name: '@pydantic/genai-prices', version: '0.1.13', date: '2026-10-15' };

export interface KnownModel {
  /** The whole window, which some providers split between the prompt and the reply. */
  contextTokens?: number;
  /** The price to pass to `costOf`. It is absent if the list cannot say what the user is billed. */
  price?: TieredPrice;
}

type PriceList = typeof import('./price-list.lazy');

/**
 * The addresses of plans that are paid by the month or by the request. The list has token prices for them, which do not
 * apply.
 */
const SUBSCRIPTIONS = /^https:\/\/(api\.githubcopilot\.com|[^/]+\/api\/coding)(\/|$)/;

/** The price for a prompt of more than `over` tokens. */
function priceOver(over: number, listed: ModelPrice): Price {
  const rate = (key: string): number | undefined => {
    const value = listed[key];
    if (typeof value !== 'object') return value;
    const reached = value.tiers.filter(({ start }) => start <= over).sort((a, b) => b.start - a.start);
    return reached[0]?.price ?? value.base;
  };
  const perThousand = rate('requests_kcount');
  return {
    input: rate('input_mtok'),
    output: rate('output_mtok'),
    cacheRead: rate('cache_read_mtok'),
    cacheWrite: rate('cache_write_mtok'),
    request: perThousand && perThousand / 1000,
  };
}

function tieredPrice(listed: ModelPrice): TieredPrice {
  const starts = Object.values(listed).flatMap((rate) =>
    typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : [],
  );
  const tiers = [...new Set(starts)].sort((a, b) => a - b).map((over) => ({ over, price: priceOver(over, listed) }));
  return { ...priceOver(0, listed), ...(tiers.length > 0 && { tiers }) };
}

function lookUp({ calcPrice }: PriceList, written: string, url: string | undefined): KnownModel | undefined {
  // Google lists its models with this in front.
  const id = written.replace(/^models\//, '');
  const billed = calcPrice({}, id, { providerApiUrl: url });
  const contextTokens = billed?.model.context_window ?? calcPrice({}, id)?.model.context_window;
  const price = billed && !SUBSCRIPTIONS.test(url ?? '') ? tieredPrice(billed.model_price) : undefined;
  return price || contextTokens ? { contextTokens, price } : undefined;
}

/**
 * `url` is the address of the model's server. For a provider's own address, this returns the price and the context
 * size. For another public address it returns only the size, and for a local one nothing. With no `url`, the model's
 * maker is assumed to serve it.
 */
export async function knownModel(id: string, url?: string): Promise<KnownModel | undefined> {
  if (url !== undefined && isLocal(url)) return undefined;
  return lookUp(await import('./price-list.lazy'), id, url);
}

export interface ListPrices {
  /** The wrapped models. Listing or opening them also loads the price list, if any endpoint is not local. */
  models: Models;
  /**
   * Returns the price of a model that has been listed or opened. The editor's models have none, because they are billed
   * by a plan.
   */
  listPrice: (ref: string) => TieredPrice | undefined;
}

export function withListPrices(models: Models, endpoints: () => Partial<Record<string, { url: string }>>): ListPrices {
  let list: PriceList | undefined;
  async function load(): Promise<void> {
    if (!list && Object.values(endpoints()).some((endpoint) => endpoint && !isLocal(endpoint.url)))
      list = await import('./price-list.lazy');
  }
  return {
    models: {
      ...models,
      list: (...args) => load().then(() => models.list(...args)),
      open: (...args) => load().then(() => models.open(...args)),
    },
    listPrice(ref) {
      const [name = '', ...id] = ref.split('/');
      const url = endpoints()[name]?.url;
      return list && url !== undefined && !isLocal(url) ? lookUp(list, id.join('/'), url)?.price : undefined;
    },
  };
}
