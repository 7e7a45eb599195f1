// How many tokens a request takes, and what they cost.
import { imagesIn, TOKENS_PER_IMAGE } from './images';
import type { ModelRequest, PromptMessage, Usage } from './port';

/** In US dollars: for a million tokens of each kind, and for a request. */
export type Price = Partial<Record<'input' | 'output' | 'cacheRead' | 'cacheWrite' | 'request', number>>;

/** Some models cost more for the whole of a request whose prompt is `over` a number of tokens. The lowest tier is first. */
export type TieredPrice = Price & { tiers?: { over: number; price: Price }[] };

/** This overestimates the tokens of English and code, and is about right for Chinese and Japanese. */
export const BYTES_PER_TOKEN = 3;

export const bytesIn = (value: object): number => Buffer.byteLength(JSON.stringify(value));

/** The number of bytes of text that would take as many tokens as the images do. */
export const bytesForImages = (messages: PromptMessage[]): number =>
  imagesIn(messages).length * TOKENS_PER_IMAGE * BYTES_PER_TOKEN;

const schemaSizes = new WeakMap<object, number>();

/**
 * The request's size, including its images. The tools' schemas are a large part of it and never change, so each is
 * measured once.
 */
export function bytesInRequest({ tools, ...rest }: ModelRequest): number {
  let bytes = bytesIn({ ...rest, tools: tools.map((tool) => ({ ...tool, inputSchema: 0 })) }) - tools.length;
  for (const { inputSchema } of tools) {
    const size = schemaSizes.get(inputSchema) ?? bytesIn(inputSchema);
    schemaSizes.set(inputSchema, size);
    bytes += size;
  }
  return bytes + bytesForImages(rest.messages);
}

export const tokensIn = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);

export const estimateTokens = (value: object): number => tokensIn(bytesIn(value));

/** `usage` is that of one request. Cached tokens with no price of their own cost as much as other input. */
export function costOf(usage: Usage, price: TieredPrice | undefined): number | undefined {
  if (usage.cost !== undefined || !price) return usage.cost;
  const { cacheRead: read = 0, cacheWrite: written = 0 } = usage;
  const rates = price.tiers?.findLast(({ over }) => usage.input > over)?.price ?? price;
  const { input = 0, output = 0, cacheRead = input, cacheWrite = input, request = 0 } = rates;
  const fresh = usage.input - read - written;
  return request + (fresh * input + read * cacheRead + written * cacheWrite + usage.output * output) / 1e6;
}
