// Prices an agent's requests. The user's price comes first, then the cost that the agent reports, and then the list
// price.
import type { AgentUsage } from '../../engine/ports/agent';
import { knownModel } from '../../models/prices';
import { costOf, type Price, type TieredPrice } from '../../models/usage';

function costAt({ requests, ...usage }: AgentUsage, { request = 0, tiers, ...rates }: TieredPrice): number {
  // A tier depends on the size of one prompt, which cannot be told from the sum of several requests.
  const price = { ...rates, tiers: requests === 1 ? tiers : undefined };
  return requests * request + (costOf({ ...usage, cost: undefined }, price) ?? 0);
}

/** The key in `muster.prices` for a model as its agent reports it. That is not the alias which it was given, such as `sonnet`. */
export const priceName = (host: string, model: string): string => `${host}/${model}`;

/** `undefined` if no price is known. The user names a model as `host/model`, or as the agent does. */
export async function costOfUsage(
  usage: AgentUsage,
  host: string,
  prices: Partial<Record<string, Price>>,
): Promise<number | undefined> {
  const { model, cost, input, output } = usage;
  const [, own] =
    Object.entries(prices).find(([name]) => name === priceName(host, model ?? '') || name === model) ?? [];
  if (own) return costAt(usage, own);
  if (cost) return cost;
  if (input === 0 && output === 0) return 0;
  if (cost === 0 || model === undefined) return undefined;
  const listed = (await knownModel(model))?.price;
  return listed && costAt(usage, listed);
}
