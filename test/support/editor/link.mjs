// The server that the driver in each extension host connects to. See driver/extension.mjs for the other end.
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { Peer } from './peer.mjs';

const HOST_TIMEOUT_MS = 180_000;

/** Writes its port and token to `file`, which the driver reads. `models` are offered in every host. */
export async function openLink(file, model, models) {
  const token = randomUUID();
  const events = new EventEmitter();
  const sockets = new Set();
  const hosts = [];

  function welcome(socket) {
    const requests = new Map();
    const handlers = {
      hello(greeting) {
        if (greeting.token !== token) return void socket.destroy();
        const host = { pid: greeting.pid, peer };
        hosts.push(host);
        Object.assign(handlers, {
          ready: () => void events.emit('host', host),
          invalid: (reason) => void model.invalid.push(reason),
          cancel: (id) => requests.get(id)?.abort(),
          request({ id, request }) {
            requests.set(id, new AbortController());
            return model.answer(request, (part) => peer.tell('part', { id, part }), requests.get(id).signal);
          },
        });
        return models;
      },
    };
    const peer = new Peer(socket, handlers);
    sockets.add(socket);
    peer.closed.then(() => requests.forEach((aborter) => aborter.abort()));
  }

  const server = createServer(welcome).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await writeFile(file, JSON.stringify({ port: server.address().port, token }), { mode: 0o600 });

  return {
    /** The extension host that starts because of `cause`. */
    async hostAfter(cause) {
      const next = once(events, 'host', { signal: AbortSignal.timeout(HOST_TIMEOUT_MS) }).catch(() => {
        throw new Error('No extension host started.');
      });
      const [[host]] = await Promise.all([next, cause()]);
      return host;
    },
    async offer(list) {
      models = list;
      await Promise.allSettled(hosts.map(({ peer }) => peer.call('offer', list)));
    },
    async close() {
      await rm(file, { force: true });
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
