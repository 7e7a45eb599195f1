// What the runner reads in the /proc of its sandbox, on Linux.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** The variable that holds a command's number. Every process that the command starts inherits it. */
export const COMMAND_MARK = 'MUSTER_COMMAND';

const MAX_ROUNDS = 10;

/** Identifies the caller's PID namespace. */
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
  /** The process's id in each namespace that it belongs to, from the namespace of /proc inwards. */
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

/** When run as root, /proc belongs to the enclosing namespace, so it also lists other processes and uses other ids. */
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
 * Returns a function that kills what a command has left behind, including daemons with their own session. Without a
 * command, it kills every process that is newer than the runner. That would be dangerous outside a sandbox, so this
 * throws if it runs in the `outer` namespace.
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
    // This repeats, because a process may start another before it is killed.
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
