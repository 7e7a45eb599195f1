// Running an engine in a process that can be killed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { bundleForHost } from '../../scripts/build.mjs';
import { scratchFolder } from '../support/rig.mjs';

export async function bundleHost(file) {
  const outfile = join(scratchFolder(), 'host.cjs');
  await bundleForHost(join(import.meta.dirname, file), outfile);
  return outfile;
}

export function startHost(bundle, options) {
  const child = spawn(process.execPath, [bundle, JSON.stringify(options)], { stdio: ['ignore', 'pipe', 'inherit'] });
  const kill = () => void child.kill('SIGKILL');
  onTestFinished(kill);
  return { kill, lines: createInterface({ input: child.stdout }), ended: once(child, 'close') };
}

/** Waiting for each lease to go stale would take seconds a life. One test does wait. */
export function dropLeases(storage) {
  for (const path of readdirSync(storage, { recursive: true })) {
    if (path.endsWith('.lock')) rmSync(join(storage, path), { recursive: true });
  }
}
