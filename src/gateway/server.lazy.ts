// The loopback server. A request's token alone says which member is calling.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { localhostHostValidation, localhostOriginValidation } from '@modelcontextprotocol/node';
import type { Gateway, GatewayCaller } from '../engine/ports/gateway';
import { STDIO_ROUTE } from '../engine/ports/gateway-stdio';
import { mcpHandler, serveStreams } from './mcp';

/** Room for a message of 256 KiB however it is escaped, and for a hook that quotes a tool's output. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;
/** After a reload, or Take Over, the window that had the port may take some seconds to let go of it. */
const PORT_ATTEMPTS = 25;
const PORT_RETRY_MS = 250;
const HEADERS_TIMEOUT_MS = 60_000;

/** Tokens are looked up by their hash, so that the timing of a lookup reveals nothing about them. */
const keyOf = (token: string): string => createHash('sha256').update(token).digest('hex');

function reply(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body ?? {}));
}

async function answerHook(
  gatewayCaller: GatewayCaller,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const hungUp = new AbortController();
  response.on('close', () => hungUp.abort());
  let size = 0;
  async function* bounded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) if ((size += chunk.length) <= MAX_BODY_BYTES) yield chunk;
  }
  const body = await json(bounded(request)).catch(() => undefined);
  if (size > MAX_BODY_BYTES) reply(response, 413, { error: 'The body is over 4 MiB.' });
  else if (body === undefined) reply(response, 400, { error: 'The body is not JSON.' });
  else reply(response, 200, await gatewayCaller.hook(name, body, hungUp.signal));
}

interface Registration {
  gatewayCaller: GatewayCaller;
  mcp: ReturnType<typeof mcpHandler>;
  /** The open requests to the stdio route. They are closed when the token is revoked. */
  streams: Set<ServerResponse>;
}

function serveStdioRoute(
  { gatewayCaller, streams }: Registration,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  streams.add(response.on('close', () => streams.delete(response)));
  serveStreams(gatewayCaller, MAX_BODY_BYTES, request, response);
}

export function serveGateway(onError: (error: Error) => void): Gateway {
  const gatewayCallers = new Map<string, Registration>();
  /** Keyed both by team and by port. A member that was started before a reload keeps the port that it had. */
  const listeners = new Map<number | string, { server: Promise<Server>; users: number }>();
  const guards = [localhostHostValidation(), localhostOriginValidation()];

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!guards.every((passes) => passes(request, response))) return;
    const [, token = ''] = /^Bearer (.+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const known = gatewayCallers.get(keyOf(token));
    const [, hook] = /^\/hooks\/([\w-]+)$/.exec(request.url ?? '') ?? [];
    if (!known)
      reply(response, 401, {
        error: 'This token does not belong to a running member. Bring the member back from the Muster view.',
      });
    else if (request.url === '/mcp') await known.mcp(request, response);
    else if (request.url === STDIO_ROUTE && request.method === 'POST') serveStdioRoute(known, request, response);
    else if (hook !== undefined && request.method === 'POST')
      await answerHook(known.gatewayCaller, hook, request, response);
    else reply(response, 404, { error: `The routes are /mcp, POST ${STDIO_ROUTE} and POST /hooks/<name>.` });
  }

  async function listen(port: number, attempts: number): Promise<Server> {
    // A request to the stdio route lasts as long as its agent.
    const server = createServer({ requestTimeout: 0, headersTimeout: HEADERS_TIMEOUT_MS }, (request, response) => {
      route(request, response).catch((error: unknown) => {
        if (response.destroyed) return;
        onError(new Error(`The gateway failed on ${request.url ?? ''}: ${String(error)}`));
        if (!response.headersSent)
          reply(response, 500, { error: 'Muster could not handle the request. See its log for the cause.' });
      });
    });
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      return server;
    } catch (error) {
      if (port === 0) throw error;
      await sleep(PORT_RETRY_MS);
      return listen(attempts > 1 ? port : 0, attempts - 1);
    }
  }

  const portOf = (server: Server): number => {
    const address = server.address();
    return typeof address === 'object' && address ? address.port : 0;
  };

  return {
    async register({ team, token, gatewayCaller, port }) {
      const key = keyOf(token);
      const entry: Registration = { gatewayCaller, mcp: mcpHandler(gatewayCaller, MAX_BODY_BYTES), streams: new Set() };
      gatewayCallers.set(key, entry);
      const slot = port ?? team;
      const listener = listeners.get(slot) ?? { server: listen(port ?? 0, PORT_ATTEMPTS), users: 0 };
      listeners.set(slot, listener);
      listener.users++;

      let isRevoked = false;
      function revoke(): void {
        if (isRevoked) return;
        isRevoked = true;
        if (gatewayCallers.get(key) === entry) gatewayCallers.delete(key);
        for (const stream of entry.streams) stream.destroy();
        if (--listener.users > 0) return;
        for (const [name, other] of listeners) if (other === listener) listeners.delete(name);
        void listener.server.then(
          (server) => server.close().closeAllConnections(),
          () => undefined,
        );
      }
      try {
        const actual = portOf(await listener.server);
        listeners.set(actual, listener);
        if (!listeners.has(team)) listeners.set(team, listener);
        return { port: actual, revoke };
      } catch (error) {
        revoke();
        throw error;
      }
    },
  };
}
