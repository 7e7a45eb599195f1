// Programs that can be paused and killed, and that say what they do on stdout, in lines of JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** `under` is a wrapper command that replaces itself with Node. A `detached` program leads a process group. */
export function startProgram(bundle, options, { flags = [], env, under = [], detached } = {}) {
  const [program, ...args] = [...under, process.execPath, ...flags, bundle, JSON.stringify(options)];
  const child = spawn(program, args, {
    detached,
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ...env },
  });
  running.add(child);
  // A program that has ended says so through `ended`.
  child.stdin.on('error', () => {});
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function* facts() {
    for await (const line of lines) yield JSON.parse(line);
  }
  return {
    facts: facts(),
    tell: (order) => void child.stdin.write(`${order}\n`),
    signal: (name) => void child.kill(name),
    kill: () => void child.kill('SIGKILL'),
    /** Its exit code, or the signal that ended it. */
    ended: once(child, 'close').then(([code, signal]) => (running.delete(child), signal ?? code)),
  };
}

/** For the program's side: what it was started with. */
export const givenOptions = () => JSON.parse(process.argv[2]);

/** For the program's side. The write is synchronous, so the line is out before a kill can follow it. */
export const say = (fact) => void writeSync(1, `${JSON.stringify(fact)}\n`);

/**
 * Removes the leases, because waiting for them to go stale would cost seconds after each kill. The contention part does
 * wait.
 */
export function dropLeases(storage) {
  for (const path of readdirSync(storage, { recursive: true })) {
    if (path.endsWith('.lock')) rmSync(join(storage, path), { recursive: true, force: true });
  }
}
