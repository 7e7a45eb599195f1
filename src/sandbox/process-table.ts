// What the runner reads in the /proc of its sandbox, on Linux.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Has a command's number, and is handed down to all that the command starts. */
export const COMMAND_MARK = 'MUSTER_COMMAND';

/** Names the table of processes that the caller sees. */
export const processNamespace = (): string => readlinkSync('/proc/self/ns/pid');

const processIds = (): number[] => readdirSync('/proc').map(Number).filter(Number.isInteger);

function textOf(file: string): string {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}

/**
 * Gives a function that kills what a command has left behind, daemons with a session of their own too. Without a
 * command it kills all that is newer than the runner. So it makes sure that it does not see the `outer` processes.
 */
export function strayKiller(outer: string | undefined): (command?: number) => void {
  if (!outer || outer === processNamespace()) throw new Error('The runner is not in a sandbox.');
  const spared = new Set(processIds());
  return (command) => {
    const isStray = (pid: number): boolean =>
      command === undefined || textOf(`/proc/${pid}/environ`).split('\0').includes(`${COMMAND_MARK}=${command}`);
    const seen = new Set(spared);
    // One may start another before it is killed.
    for (let round = 0; round < 10; round++) {
      const strays = processIds().filter((pid) => !seen.has(pid) && isStray(pid));
      if (strays.length === 0) return;
      for (const pid of strays) {
        seen.add(pid);
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It has ended.
        }
      }
    }
  };
}

const LISTENING = /^\s*\d+: \w+:(\w+) \w+:\w+ 0A /gm;

export function listeningPorts(): number[] {
  const table = textOf('/proc/net/tcp') + textOf('/proc/net/tcp6');
  return [...new Set([...table.matchAll(LISTENING)].map(([, port = '']) => parseInt(port, 16)))];
}
