// Where measurements run: each in a new process, so that none inherits another's heap or compiled code.
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { cp, mkdir, mkdtemp, open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { bundleForHost, SHIPPED } from '../../scripts/build.mjs';
import { root } from '../../scripts/project.mjs';
import { segmentsIn } from './bare.mjs';

const WRITERS = { mail: 'writeMailHistory', work: 'writeWorkHistory' };
const SIZES = { events: 100_000, tasks: 100, files: 100_000, changed: 1000, megabytes: 300 };

/**
 * Its files last as long as this process. They are in out/, because the system's temporary folder can be in memory,
 * where a sync costs nothing.
 */
export async function openLaboratory(scale) {
  await mkdir(join(root, 'out'), { recursive: true });
  const scratch = await mkdtemp(join(root, 'out/bench-'));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const bundle = join(scratch, 'child.cjs');
  await bundleForHost(join(root, 'test/bench/child.mjs'), bundle, SHIPPED);
  const sizes = Object.fromEntries(Object.entries(SIZES).map(([name, size]) => [name, Math.ceil(size * scale)]));
  const written = new Set();

  async function run(step, input) {
    const args = ['--expose-gc', bundle, step, JSON.stringify({ scratch, ...input })];
    return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
  }

  /** A storage folder with one team, whose history is of `mail` or of `work`. */
  async function history(kind) {
    const storage = join(scratch, kind);
    if (!written.has(kind)) await run(WRITERS[kind], { storage, size: sizes.events });
    written.add(kind);
    return storage;
  }

  /** A repository of many files. A step must leave its files as they were. */
  async function repository() {
    const folder = join(scratch, 'repository');
    if (!written.has(folder)) await run('writeRepository', { root: folder, files: sizes.files });
    written.add(folder);
    return folder;
  }

  /** For a step that adds mail. The copy is synced, so that the system does not write it out during the step. */
  async function runOnCopy(step) {
    const storage = join(scratch, 'copy');
    await cp(await history('mail'), storage, { recursive: true });
    for (const segment of await segmentsIn(storage)) {
      const file = await open(segment, 'r+');
      await file.sync().finally(() => file.close());
    }
    return run(step, { storage }).finally(() => rm(storage, { recursive: true }));
  }

  return { scratch, sizes, run, history, repository, runOnCopy };
}
