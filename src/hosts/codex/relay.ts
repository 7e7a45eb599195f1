// Runs in the pane's program, and relays everything between the terminal interface and the app-server. It marks what
// the user types, and delays a turn that the user starts until the member's folder is ready.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { Duplex } from 'node:stream';
import WebSocket, { WebSocketServer, type RawData } from 'ws';
import * as z from 'zod';
import { parseJson } from '../agent/parse-json';
import { markAsTyped, withoutMarks } from './typed-prompts';

const Input = z.looseObject({
  method: z.enum(['turn/start', 'turn/steer']),
  params: z.looseObject({ threadId: z.string(), clientUserMessageId: z.string().nullish() }),
});
const UNLIMITED = { maxPayload: 0, perMessageDeflate: false };

/** Resolves when a turn may start in the thread. Never rejects. */
type BeforeTurn = (threadId: string) => Promise<unknown>;

function join(terminal: WebSocket, server: WebSocket, beforeTurn: BeforeTurn): void {
  async function forward(data: RawData, binary: boolean): Promise<void> {
    const input = Buffer.isBuffer(data) ? parseJson(Input, data.toString()) : undefined;
    if (!input) {
      server.send(data, { binary });
      return;
    }
    const { method, params } = input;
    if (method === 'turn/start') await beforeTurn(params.threadId);
    const clientUserMessageId = markAsTyped(params.clientUserMessageId);
    server.send(JSON.stringify({ ...input, params: { ...params, clientUserMessageId } }));
  }
  let sent = Promise.resolve();
  terminal.on('message', (data, binary) => void (sent = sent.then(() => forward(data, binary))));
  server.on('message', (data, binary) =>
    terminal.send(!binary && Buffer.isBuffer(data) ? withoutMarks(data.toString()) : data, { binary }),
  );
  terminal.on('error', () => undefined).on('close', () => server.close());
  server.on('close', () => terminal.close());
}

/** Returns the address for the interface. A caller gets in only if the app-server takes its token. */
export async function startRelay(address: string, beforeTurn: BeforeTurn): Promise<string> {
  const sockets = new WebSocketServer({ noServer: true, ...UNLIMITED });
  const relay = createServer((_, response) => response.writeHead(426).end());
  relay.on('upgrade', (request, socket: Duplex, head) => {
    const { authorization = '' } = request.headers;
    const server = new WebSocket(address, { headers: { authorization }, ...UNLIMITED });
    socket.on('error', () => undefined).on('close', () => server.close());
    server.on('error', () => socket.destroy());
    server.on('open', () =>
      sockets.handleUpgrade(request, socket, head, (terminal) => join(terminal, server, beforeTurn)),
    );
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return `ws://127.0.0.1:${z.object({ port: z.number() }).parse(relay.address()).port}`;
}
