// A `fetch` with no time limit of its own.
//
// Node's gives up on a server that is silent for 300 s. A dispatcher can lift that limit, but VS Code replaces the
// dispatcher of every `fetch`. Node's `http` has no limit, and VS Code gives it the user's proxy and certificates too.
import type { IncomingMessage, RequestOptions } from 'node:http';
import redirects from 'follow-redirects';

const KEY_HEADERS = ['authorization', 'api-key', 'x-api-key', 'x-goog-api-key'];
const STATUSES_WITHOUT_BODY = [204, 205, 304];

/**
 * Drops the key on a redirect to another origin. The redirect library would pass it on to a subdomain, which may be
 * someone else's.
 */
const keepingKeyAt = (origin: string) => (next: RequestOptions) => {
  if (`${next.protocol}//${next.host}` === origin) return;
  next.headers = Object.fromEntries(Object.entries(next.headers ?? {}).filter(([name]) => !KEY_HEADERS.includes(name)));
};

async function send(request: Request, signal: AbortSignal | undefined): Promise<IncomingMessage> {
  const { url, method, headers } = request;
  const body = Buffer.from(await request.arrayBuffer());
  const { http, https } = redirects;
  const options = {
    method,
    headers: {
      'user-agent': 'muster',
      // llama.cpp offers to keep a connection and closes it after a stream, which would fail the next request.
      connection: 'close',
      ...Object.fromEntries(headers),
      ...(body.length > 0 && { 'content-length': body.length }),
    },
    signal,
    maxBodyLength: Infinity,
    beforeRedirect: keepingKeyAt(new URL(url).origin),
  };
  return new Promise((resolve, reject) => {
    (url.startsWith('https:') ? https : http).request(url, options, resolve).on('error', reject).end(body);
  });
}

function bodyOf(message: IncomingMessage, onData: () => void): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Uint8Array, undefined> = message[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      onData();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void message.destroy(),
  });
}

/** `query` is added to every address. `onData` is called whenever anything arrives, a keep-alive included. */
export const fetchWith =
  (query: string, onData: () => void = () => undefined): typeof fetch =>
  async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    for (const [name, value] of new URLSearchParams(query)) url.searchParams.set(name, value);
    const message = await send(new Request(url, { ...init, signal: null }), init?.signal ?? undefined);
    const { statusCode: status = 200, statusMessage: statusText } = message;
    const headers = Object.entries(message.headers).map(([name, value]): [string, string] => [name, String(value)]);
    if (!STATUSES_WITHOUT_BODY.includes(status))
      return new Response(bodyOf(message, onData), { status, statusText, headers });
    message.resume();
    return new Response(null, { status, statusText, headers });
  };
