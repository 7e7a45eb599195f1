// npm runs this after it installs, before it packs, and for a git URL. It builds the `muster` command into dist/.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from './project.mjs';

// The packages are for this folder, whatever the npm around this was told. Its standard output is the tarball's name.
const env = { ...process.env, npm_config_global: 'false', npm_config_dry_run: 'false' };
const { status } = spawnSync(process.execPath, [join(root, 'scripts/prerequisites.mjs')], { env, stdio: [0, 2, 2] });
if (status !== 0) process.exit(1);

const { buildPrograms } = await import('./build.mjs');
await buildPrograms(join(root, 'dist'));
