// TCP connections between the loopback of the user's machine and that of a sandbox. Each side has one of these.
import { connect, createServer, type Server, type Socket } from 'node:net';
import type { TunnelMessage } from './messages';

/** Some servers listen on one of the two alone. */
const LOOPBACK = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

export class Tunnels {
  private readonly sockets = new Map<number, Socket>();
  private readonly servers = new Map<number, Server>();
  private count = 0;

  /** `sign` keeps the two sides' numbers apart. `mayConnect` says which of this side's ports the other may reach. */
  constructor(
    private readonly sign: 1 | -1,
    private readonly send: (message: TunnelMessage) => void,
    private readonly mayConnect: (port: number) => boolean,
  ) {}

  get ports(): number[] {
    return [...this.servers.keys()];
  }

  /** Forwards these ports, and no others, to the same ports on the other side. A port that is in use is skipped. */
  listenOn(ports: number[]): void {
    for (const [port, server] of this.servers) if (!ports.includes(port) && this.servers.delete(port)) server.close();
    for (const port of ports.filter((one) => !this.servers.has(one))) {
      const server = createServer({ allowHalfOpen: true }, (socket) => {
        const id = this.sign * ++this.count;
        this.send({ type: 'connect', id, port });
        this.carry(id, socket);
      });
      this.servers.set(port, server);
      server.on('error', () => this.servers.delete(port)).listen(port, '127.0.0.1');
    }
  }

  receive(message: TunnelMessage): void {
    const { id } = message;
    const socket = this.sockets.get(id);
    switch (message.type) {
      case 'connect':
        if (socket || !this.mayConnect(message.port)) this.send({ type: 'close', id });
        else this.carry(id, connectToLoopback(message.port));
        return;
      case 'data':
        return void socket?.write(Buffer.from(message.base64, 'base64'), () => this.send({ type: 'taken', id }));
      case 'taken':
        return void socket?.resume();
      case 'end':
        return void socket?.end();
      case 'close':
        return socket?.destroySoon();
    }
  }

  close(): void {
    this.listenOn([]);
    for (const socket of this.sockets.values()) socket.destroy();
  }

  /** One piece is under way at a time, so a slow reader holds up its own connection and nothing else. */
  private carry(id: number, socket: Socket): void {
    this.sockets.set(id, socket);
    socket
      .on('data', (bytes) => {
        socket.pause();
        this.send({ type: 'data', id, base64: bytes.toString('base64') });
      })
      .on('end', () => this.send({ type: 'end', id }))
      .on('error', () => undefined)
      .on('close', () => {
        this.sockets.delete(id);
        this.send({ type: 'close', id });
      });
  }
}

const connectToLoopback = (port: number): Socket =>
  connect({
    port,
    host: 'localhost',
    allowHalfOpen: true,
    autoSelectFamily: true,
    lookup: (_name, _options, answer) => setImmediate(answer, null, LOOPBACK),
  });
