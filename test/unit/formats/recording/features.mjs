// Stores teams that use what came with format 2, as this checkout leaves them, each with what it showed of them:
// `node test/unit/formats/recording/features.mjs <new folder>`. It needs Linux with a working sandbox, and curl.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildPrograms, bundleForHost } from '../../../../scripts/build.mjs';
import { ensureSandboxPrograms } from '../../../../scripts/prerequisites.mjs';
import { root } from '../../../../scripts/project.mjs';
import { dropLeases } from '../../../stress/processes.mjs';
import { foldersIn, restoreHome, storeHome } from '../stored-home.mjs';
import { makeProject } from './project.mjs';

const newProject = (home) => makeProject(foldersIn(home).root);

/** What each story of features-host.mjs starts from. */
const STARTS = {
  'sandboxed-team': newProject,
  attempts: newProject,
  continued: (home) => restoreHome(join(import.meta.dirname, '../release-0.1/mid-goal.json'), home),
};

/** Binary files are not relocated, so they are searched too. */
function refuseLocalPaths(file, paths) {
  const text = readFileSync(file, 'utf8');
  const binaries = [...text.matchAll(/"base64":"(.*?)"/g)].map(([, data]) => Buffer.from(data, 'base64').toString());
  const found = paths.find((path) => [text, ...binaries].some((content) => content.includes(path)));
  if (found) throw new Error(`${file} holds ${found}, which is a path of this machine.`);
}

const [target] = process.argv.slice(2);
if (!target) throw new Error('Give a new folder for the teams.');
ensureSandboxPrograms();
mkdirSync(target);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'muster-')));
try {
  const dist = join(scratch, 'dist');
  await buildPrograms(dist, /^sandbox/);
  await bundleForHost(join(import.meta.dirname, 'features-host.mjs'), join(dist, 'host.cjs'));
  for (const [story, start] of Object.entries(STARTS)) {
    const home = join(scratch, story);
    const [stored, shown] = [resolve(target, `${story}.json`), resolve(target, `${story}.shown.json`)];
    Object.assign(process.env, { GIT_CONFIG_GLOBAL: `${home}.gitconfig`, GIT_CONFIG_NOSYSTEM: '1' });
    start(home);
    const options = JSON.stringify({ story, shown, dist, home });
    execFileSync(process.execPath, [join(dist, 'host.cjs'), options], { stdio: 'inherit', timeout: 120_000 });
    dropLeases(foldersIn(home).storage);
    storeHome(home, stored);
    for (const file of [stored, shown]) refuseLocalPaths(file, [tmpdir(), root, process.execPath]);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
