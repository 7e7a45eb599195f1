// JSON-RPC with the app-server, over a WebSocket.
import type WebSocket from 'ws';
import * as z from 'zod';
import { ExpectedError } from '../../expected-error';
import { messageOf } from '../../team/model/refusal';
import { parseJson } from '../agent/parse-json';
import { Notice, Results } from './protocol';

const Response = z.object({
  id: z.number(),
  // The server's own requests, which are for approvals, have an id and a method. They are the user's to answer.
  method: z.undefined().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});
const Incoming = z.union([Notice, Response]);

/** The connection closed before the answer came. */
export class Disconnected extends ExpectedError {
  static override readonly className = 'Disconnected';
}

export interface Listener {
  notice(notice: Notice): void;
  /** Not called after `close`. */
  closed(): void;
}

export class Connection {
  readonly #socket: WebSocket;
  readonly #open = new Map<number, (response: z.infer<typeof Response> | undefined) => void>();
  #listener: Listener | undefined;
  #lastId = 0;

  static async open(address: string, token: string, listener: Listener): Promise<Connection> {
    const { openSocket } = await import('./web-socket.lazy');
    const socket = await openSocket(address, token).catch((error: unknown) => {
      throw new ExpectedError(
        `Codex's app-server cannot be reached (${messageOf(error)}). Bring the member back to restart it.`,
      );
    });
    return new Connection(socket, listener);
  }

  private constructor(socket: WebSocket, listener: Listener) {
    this.#socket = socket;
    this.#listener = listener;
    socket.on('message', (data) => {
      const message = Buffer.isBuffer(data) ? parseJson(Incoming, data.toString()) : undefined;
      if (!message) return;
      if (message.method !== undefined) this.#listener?.notice(message);
      else this.#open.get(message.id)?.(message);
    });
    socket.on('close', () => {
      for (const answer of this.#open.values()) answer(undefined);
      this.#listener?.closed();
    });
  }

  /**
   * Call this before any request. It turns on the experimental API, which thread settings and permission profiles are
   * part of.
   */
  async introduce(): Promise<void> {
    const params = { clientInfo: { name: 'muster', version: '1' }, capabilities: { experimentalApi: true } };
    await this.request('initialize', params, Results.nothing);
    this.#socket.send(JSON.stringify({ method: 'initialized' }));
  }

  async request<Result>(method: string, params: object, result: z.ZodType<Result>): Promise<Result> {
    if (this.#socket.readyState !== this.#socket.OPEN) throw new Disconnected();
    const id = ++this.#lastId;
    const response = await new Promise<z.infer<typeof Response> | undefined>((resolve) => {
      this.#open.set(id, resolve);
      this.#socket.send(JSON.stringify({ id, method, params }));
    });
    this.#open.delete(id);
    if (!response) throw new Disconnected();
    if (response.error) throw new ExpectedError(`Codex refused ${method}: ${response.error.message}`);
    return result.parse(response.result);
  }

  close(): void {
    this.#listener = undefined;
    this.#socket.terminate();
  }
}
