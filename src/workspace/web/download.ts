// Sends one GET request to an address that has been checked. The name is not looked up again, because it could then
// resolve to another address.
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { pipeline } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { ExpectedError } from '../../expected-error';

const MAX_BYTES = 5 * 1024 * 1024;

/** Without the brackets of an IPv6 address. */
export const nameOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

function get(url: URL, address: string, signal: AbortSignal): Promise<IncomingMessage> {
  const name = nameOf(url);
  const options = {
    host: address,
    port: url.port || undefined,
    path: url.pathname + url.search,
    // The certificate is checked against this.
    servername: isIP(name) ? undefined : name,
    headers: {
      host: url.host,
      'user-agent': 'muster',
      accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5',
      'accept-encoding': 'gzip',
      connection: 'close',
    },
    signal,
  };
  return new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? https : http).get(options, resolve).on('error', reject);
  });
}

/** Tries the addresses in turn, as a machine may have no route to one kind. */
export async function request(url: URL, addresses: string[], signal: AbortSignal): Promise<IncomingMessage> {
  const [address, ...others] = addresses;
  if (address === undefined) throw new ExpectedError('its name has no address');
  return get(url, address, signal).catch((error: unknown) => {
    if (others.length === 0 || signal.aborted) throw error;
    return request(url, others, signal);
  });
}

export async function bodyOf(response: IncomingMessage): Promise<Buffer> {
  const isPacked = /gzip|deflate/.test(response.headers['content-encoding'] ?? '');
  const body: AsyncIterable<Buffer> = isPacked ? pipeline(response, createUnzip(), () => undefined) : response;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    if ((bytes += chunk.length) > MAX_BYTES) throw new ExpectedError('it is over 5 MiB. Use a command to download it');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
