// Stores teams as a release leaves them: `node test/unit/formats/recording/main.mjs <checkout> <new folder>`.
// The checkout needs its packages installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bundleForHost } from '../../../../scripts/build.mjs';
import { dropLeases } from '../../../stress/processes.mjs';
import { foldersIn, storeHome } from '../stored-home.mjs';
import { makeProject } from './project.mjs';

const ENDINGS = { 'mid-goal': 'SIGKILL', 'cut-update': 'SIGKILL', 'cut-apply': 'SIGKILL', applied: 0 };

async function record(bundle, scratch, moment, file) {
  const home = join(scratch, moment);
  const folders = foldersIn(home);
  Object.assign(process.env, { GIT_CONFIG_GLOBAL: `${home}.gitconfig`, GIT_CONFIG_NOSYSTEM: '1', TMPDIR: scratch });
  makeProject(folders.root);
  // In a process group of its own, so that it is killed together with its git.
  const options = { detached: true, stdio: 'inherit' };
  const [code, signal] = await once(
    spawn(process.execPath, [bundle, JSON.stringify({ moment, ...folders })], options),
    'exit',
  );
  if ((signal ?? code) !== ENDINGS[moment]) throw new Error(`${moment} ended with ${signal ?? code}.`);
  dropLeases(folders.storage);
  storeHome(home, file);
}

const [checkout, target] = process.argv.slice(2);
if (!target) throw new Error('Give the checkout of a release, and a new folder for its teams.');
mkdirSync(target);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'muster-')));
try {
  const bundle = join(scratch, 'host.cjs');
  await bundleForHost(join(import.meta.dirname, 'host.mjs'), bundle, { alias: { release: resolve(checkout) } });
  for (const moment of Object.keys(ENDINGS)) await record(bundle, scratch, moment, join(target, `${moment}.json`));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
