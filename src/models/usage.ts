// How many tokens a request takes, and what they cost.

export interface Usage {
  /** With those that were read from the provider's cache or written to it. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** In US dollars, where the provider says. */
  cost?: number;
}

/** In US dollars: for a million tokens of each kind, and for a request. */
export type Price = Partial<Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'request', number>>;

/** It errs towards too many tokens for English and code, and is about right for Chinese and Japanese. */
export const BYTES_PER_TOKEN = 3;

export const bytesIn = (value: object): number => Buffer.byteLength(JSON.stringify(value));

export const tokensIn = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);

export const estimateTokens = (value: object): number => tokensIn(bytesIn(value));

/** Cached tokens with no price of their own cost as much as other input. */
export function costOf(usage: Usage, price: Price | undefined): number | undefined {
  if (usage.cost !== undefined || !price) return usage.cost;
  const { cacheRead: read = 0, cacheWrite: written = 0 } = usage;
  const { input = 0, output = 0, cacheRead = input, cacheWrite = input, request = 0 } = price;
  const fresh = usage.input - read - written;
  return request + (fresh * input + read * cacheRead + written * cacheWrite + usage.output * output) / 1e6;
}
