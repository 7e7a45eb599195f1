import { once } from 'node:events';
import WebSocket from 'ws';

const HANDSHAKE_TIMEOUT_MS = 30_000;

export async function openSocket(address: string, token: string): Promise<WebSocket> {
  const socket = new WebSocket(address, {
    headers: { authorization: `Bearer ${token}` },
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    // Emits one message per tick, so that code which awaits a response runs before the next notice is handled.
    allowSynchronousEvents: false,
  });
  // `close` follows every error.
  socket.on('error', () => undefined);
  await once(socket, 'open');
  return socket;
}
