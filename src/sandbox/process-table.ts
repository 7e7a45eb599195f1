// What the runner reads in the /proc of its sandbox, on Linux.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Has a command's number, and is handed down to all that the command starts. */
export const COMMAND_MARK = 'MUSTER_COMMAND';

const MAX_ROUNDS = 10;

/** Names the table of processes that the caller sees. */
export const processNamespace = (): string => readlinkSync('/proc/self/ns/pid');

function textOf(file: string): string {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}

interface Entry {
  folder: string;
  /** In each of the namespaces that it is in, from that of /proc inwards. */
  ids: number[];
  session: number | undefined;
}

function entryOf(name: string): Entry {
  const folder = `/proc/${name}`;
  const status = textOf(`${folder}/status`);
  const numbers = (field: string): number[] =>
    new RegExp(`^${field}:\\t(.*)`, 'm').exec(status)?.[1]?.split('\t').map(Number) ?? [];
  return { folder, ids: numbers('NSpid'), session: numbers('NSsid').at(-1) };
}

/** For root, /proc is that of the namespace around the runner's, and has other processes and other numbers. */
function ownProcesses(): Entry[] {
  const depth = entryOf('self').ids.length;
  const names = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return names.map(entryOf).filter(({ ids }) => ids.length === depth);
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended.
  }
}

/**
 * Gives a function that kills what a command has left behind, daemons with a session of their own too. Without a
 * command it kills all that is newer than the runner. So it makes sure that it does not see the `outer` processes.
 */
export function strayKiller(outer: string | undefined): (command?: { id: number; session?: number }) => void {
  if (!outer || outer === processNamespace()) throw new Error('The runner is not in a sandbox.');
  const spared = ownProcesses().map(({ folder }) => folder);
  return (command) => {
    const isStray = ({ folder, session }: Entry): boolean =>
      !command ||
      session === command.session ||
      textOf(`${folder}/environ`).split('\0').includes(`${COMMAND_MARK}=${command.id}`);
    const seen = new Set(spared);
    // One may start another before it is killed.
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const strays = ownProcesses().filter((entry) => !seen.has(entry.folder) && isStray(entry));
      if (strays.length === 0) return;
      for (const { folder, ids } of strays) {
        seen.add(folder);
        ids.slice(-1).forEach(kill);
      }
    }
  };
}

const LISTENING = /^\s*\d+: \w+:(\w+) \w+:\w+ 0A /gm;

export function listeningPorts(): number[] {
  const table = textOf('/proc/net/tcp') + textOf('/proc/net/tcp6');
  return [...new Set([...table.matchAll(LISTENING)].map(([, port = '']) => parseInt(port, 16)))];
}
