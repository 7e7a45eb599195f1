// npm runs this after it installs, before it packs, and for a git URL. It builds the `muster` command into dist/, and
// writes the notices of the code by others that is in it.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { NOTICES_FILE, thirdPartyNotices } from './notices.mjs';
import { root } from './project.mjs';

/**
 * For `npm install --global <git URL>`, npm prepares its temporary clone with a second npm that is global too. That one
 * leaves a link to the clone where the package is about to be unpacked, and the clone is then deleted.
 */
function replaceLinkToClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isSecond } = process.env;
  if (isGlobal !== 'true' || !prefix || isSecond || !basename(root).startsWith('git-clone')) return;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/muster');
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// Install the packages into this folder, whatever options the calling npm was given. Print to standard error, because
// that npm's standard output must be only the tarball's name.
const env = { ...process.env, npm_config_global: 'false', npm_config_dry_run: 'false' };
const { status } = spawnSync(process.execPath, [join(root, 'scripts/prerequisites.mjs')], { env, stdio: [0, 2, 2] });
if (status !== 0) process.exit(1);

const { buildPrograms, removeStalePrograms } = await import('./build.mjs');
const shipped = await buildPrograms(join(root, 'dist'));
await removeStalePrograms(join(root, 'dist'));
writeFileSync(join(root, NOTICES_FILE), thirdPartyNotices(shipped));
replaceLinkToClone();
