// How many tokens a request takes, and what they cost.

export interface Usage {
  input: number;
  output: number;
}

/** In US dollars: for a million tokens of each kind, and for a request. */
export type Price = Partial<Record<'input' | 'output' | 'request', number>>;

/** It errs towards too many tokens for English and code, and is about right for Chinese and Japanese. */
export const BYTES_PER_TOKEN = 3;

export const bytesIn = (value: object): number => Buffer.byteLength(JSON.stringify(value));

export const estimateTokens = (value: object): number => Math.ceil(bytesIn(value) / BYTES_PER_TOKEN);

export const costOf = ({ input, output }: Usage, price: Price | undefined): number | undefined =>
  price && (price.request ?? 0) + (input * (price.input ?? 0) + output * (price.output ?? 0)) / 1e6;
