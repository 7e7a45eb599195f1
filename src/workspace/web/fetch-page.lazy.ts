// Fetches a web page. Every address, including that of each redirect, must be allowed before anything is sent to it.
import { isIP } from 'node:net';
import { ExpectedError } from '../../expected-error';
import type { ResolveHost } from '../workspace';
import { isPrivateAddress, resolveHost } from './addresses';
import { bodyOf, nameOf, request } from './download';
import { pageText } from './page-text';

const MAX_REDIRECTS = 10;
const TIMEOUT_MS = 30_000;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface Page {
  /** Where the redirects have led. */
  url: string;
  status: number;
  text: string;
}

interface Options {
  /**
   * Rejects unless the host of `url` may be reached. It is called again if the host turns out to have a private
   * address.
   */
  clear: (url: URL, privateAddress?: string) => Promise<void>;
  resolve?: ResolveHost;
  signal: AbortSignal;
}

function checked(written: string, base?: URL): URL {
  const url = URL.parse(written, base?.href);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  const what = base ? `${base.href} redirects to ${JSON.stringify(written)}, which` : JSON.stringify(written);
  throw new ExpectedError(`${what} is not an http or https address without a password.`);
}

/** A handler for `catch` that treats every network failure as expected, and not as a bug. */
const explain =
  (url: URL) =>
  (error: unknown): never => {
    const isLate = error instanceof Error && ['AbortError', 'TimeoutError'].includes(error.name);
    const cause = isLate ? 'it took too long' : error instanceof Error ? error.message : String(error);
    throw new ExpectedError(`${url.href} could not be fetched: ${cause}.`);
  };

async function clearedAddresses(url: URL, { clear, resolve = resolveHost }: Options): Promise<string[]> {
  const name = nameOf(url);
  const isPlainlyPrivate = isIP(name) ? isPrivateAddress(name) : name === 'localhost';
  // A lookup already tells the name's owner something, so it also waits for the approval.
  if (!isPlainlyPrivate) await clear(url);
  const addresses = await resolve(name).catch(explain(url));
  const inside = addresses.find(({ isPrivate }) => isPrivate || isPlainlyPrivate);
  if (inside) await clear(url, inside.address);
  return addresses.map(({ address }) => address);
}

async function fetchOnce(url: URL, addresses: string[], signal: AbortSignal): Promise<Page | { location: string }> {
  const response = await request(url, addresses, signal);
  const { statusCode: status = 200, headers } = response;
  try {
    if (REDIRECTS.includes(status) && headers.location) return { location: headers.location };
    return { url: url.href, status, text: pageText(await bodyOf(response), headers['content-type'] ?? 'unknown', url) };
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    response.destroy();
  }
}

export async function fetchPage(written: string, options: Options): Promise<Page> {
  let url = checked(written);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const addresses = await clearedAddresses(url, options);
    const signal = AbortSignal.any([options.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const answer = await fetchOnce(url, addresses, signal).catch(explain(url));
    if (!('location' in answer)) return answer;
    url = checked(answer.location, url);
  }
  throw new ExpectedError(`${written} redirects more than ${MAX_REDIRECTS} times.`);
}
