import { createInterface } from 'node:readline';

const GONE = { message: 'The other process has gone.' };

/** One end of a socket over which both sides call each other's `handlers`, in lines of JSON. */
export class Peer {
  #socket;
  #waiting = new Map();
  #calls = 0;

  constructor(socket, handlers) {
    this.#socket = socket.setNoDelay();
    // A killed process resets its connection, and `close` follows.
    const lines = createInterface({ input: socket }).on('error', () => {});
    lines.on('line', (line) => {
      const message = JSON.parse(line);
      if (message.method) void this.#serve(handlers, message);
      else this.#settle(message);
    });
    this.closed = new Promise((resolve) => socket.once('close', resolve)).then(() => {
      for (const id of this.#waiting.keys()) this.#settle({ id, error: GONE });
    });
  }

  /** Rejects with the name and message of what the handler threw. */
  call(method, input) {
    return new Promise((resolve, reject) => {
      const id = ++this.#calls;
      this.#waiting.set(id, { resolve, reject });
      if (this.#socket.destroyed) this.#settle({ id, error: GONE });
      else this.#send({ id, method, input });
    });
  }

  /** A call whose answer is of no interest. */
  tell(method, input) {
    this.call(method, input).catch(() => {});
  }

  #send(message) {
    if (this.#socket.writable) this.#socket.write(`${JSON.stringify(message)}\n`);
  }

  async #serve(handlers, { id, method, input }) {
    try {
      this.#send({ id, value: await handlers[method](input) });
    } catch (error) {
      this.#send({ id, error: { name: error?.name, message: error?.message ?? String(error) } });
    }
  }

  #settle({ id, value, error }) {
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(value);
  }
}
