// The real sandbox, for tests that run Muster from its sources.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { buildPrograms } from '../../scripts/build.mjs';
import { ensureSandboxPrograms } from '../../scripts/prerequisites.mjs';
import { root } from '../../scripts/project.mjs';

const SOURCES = ['src/sandbox', 'src/workspace'];

/** Builds once for each state of the sources. Of two workers that build at once, the first keeps its build. */
async function build() {
  ensureSandboxPrograms();
  const files = SOURCES.flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(folder, name)));
  const hash = createHash('sha256');
  for (const file of [...files, 'package-lock.json', 'scripts/build.mjs'])
    if (/\.\w+$/.test(file)) hash.update(readFileSync(join(root, file)));
  const dist = join(root, 'out/sandbox', hash.digest('hex').slice(0, 12));
  if (!existsSync(dist)) {
    await mkdir(join(root, 'out/sandbox'), { recursive: true });
    const draft = await mkdtemp(`${dist}-`);
    await buildPrograms(draft, /^sandbox/);
    await rename(draft, dist).catch(() => rm(draft, { recursive: true }));
  }
  return { dist, node: process.execPath };
}

let built;

/** Muster's `runtime`, with the sandbox's programs in it. */
export const sandboxRuntime = () => (built ??= build());
