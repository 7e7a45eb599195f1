// An engine in a process that can be killed, and that ends with the test.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { bundleForHost } from '../../scripts/build.mjs';
import { startProgram } from '../stress/processes.mjs';
import { scratchFolder } from '../support/rig.mjs';

export async function bundleHost(file) {
  const outfile = join(scratchFolder(), 'host.cjs');
  await bundleForHost(join(import.meta.dirname, file), outfile);
  return outfile;
}

export function startHost(bundle, options) {
  const host = startProgram(bundle, options);
  onTestFinished(host.kill);
  return host;
}
