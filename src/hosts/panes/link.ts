// The extension host's end of the connection to a launcher.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { isOwnAddress, releaseAddress } from './socket-addresses';
import { processTree, signalAll } from './process-tree';
import type { PaneEnding } from './pane';
import { receive, Report, send, type Whereabouts } from './protocol';

const START_TIMEOUT_MS = 60_000;
/** Longer than a launcher takes to end an agent that resists. */
const ANSWER_TIMEOUT_MS = 10_000;

export interface Link {
  whereabouts: Whereabouts;
  ended: Promise<PaneEnding>;
  ending(): PaneEnding | undefined;
  /** Resolves when the launcher and all that it ran have gone. */
  close(): Promise<void>;
  detach(): void;
}

/** Returns `undefined` if the launcher exits or stays silent before its first report. */
async function link(socket: Socket, address: string): Promise<Link | undefined> {
  let latest: Report | undefined;
  let isDetached = false;
  let end: (ending: PaneEnding) => void;
  const ended = new Promise<PaneEnding>((resolve) => (end = resolve));

  const gone = new Promise<undefined>((resolve) => {
    socket.on('close', () => {
      if (latest && !isDetached) {
        // A launcher that was killed could neither report that nor clean up.
        const { whereabouts, agentPid } = latest;
        if (agentPid !== undefined) signalAll(processTree(whereabouts.launcherPid, agentPid), 'SIGKILL');
        releaseAddress(address);
        latest.ending ??= { kind: 'killed', signal: 'SIGKILL' };
        end(latest.ending);
      }
      resolve(undefined);
    });
  });
  const first = new Promise<Report>((resolve) => {
    receive(socket, Report, (report) => {
      latest = report;
      resolve(report);
      if (report.ending && !isDetached) end(report.ending);
    });
  });
  const silence = setTimeout(() => socket.destroy(), ANSWER_TIMEOUT_MS);
  const report = await Promise.race([first, gone]);
  clearTimeout(silence);
  if (!report) return undefined;

  return {
    whereabouts: report.whereabouts,
    ended,
    ending: () => latest?.ending,
    async close() {
      send(socket, 'close');
      const stuck = setTimeout(() => signalAll([report.whereabouts.launcherPid], 'SIGKILL'), ANSWER_TIMEOUT_MS);
      await gone;
      clearTimeout(stuck);
    },
    detach() {
      isDetached = true;
      socket.destroy();
    },
  };
}

export const callLauncher = async (address: string): Promise<Link | undefined> =>
  isOwnAddress(address) ? link(connect(address), address) : undefined;

/** Listens at `opener`, calls `start` to open a terminal, and waits until the launcher in it connects. */
export async function awaitLauncher(
  { opener, address }: { opener: string; address: string },
  start: () => Promise<void>,
): Promise<Link | undefined> {
  const server = createServer();
  let timer: NodeJS.Timeout | undefined;
  try {
    await once(server.listen(opener), 'listening');
    const called = new Promise<Link | undefined>((resolve) => {
      server.once('connection', (socket) => resolve(link(socket, address)));
      timer = setTimeout(resolve, START_TIMEOUT_MS, undefined);
    });
    await start().catch((error: unknown) => {
      // A pane that was placed only in part must not be left running.
      void called.then((stray) => stray?.close());
      throw error;
    });
    return await called;
  } finally {
    clearTimeout(timer);
    server.close();
    releaseAddress(opener);
  }
}
