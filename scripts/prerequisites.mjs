// Finds or installs what the npm scripts need. Imports no package, because it installs them. Run by itself, it does just that.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { isMain, root } from './project.mjs';

const isWindows = process.platform === 'win32';

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster');

/** Its message is one line that says how to get what is missing. */
export class Missing extends Error {}

/** Ends the process with a `Missing` error's one line. Any other error is a fault, and keeps its stack. */
export function explain(error) {
  if (!(error instanceof Missing)) throw error;
  console.error(error.message);
  process.exit(1);
}

/** The first of `names` on PATH, else the first of `places` that exists. */
export function findProgram(names, places = []) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const endings = isWindows ? ['.exe', '.cmd'] : [''];
  const onPath = names.flatMap((name) => folders.flatMap((folder) => endings.map((end) => join(folder, name + end))));
  return [...onPath, ...places].find((path) => existsSync(path));
}

/** Like `spawnSync`, but also runs the `.cmd` files that stand in for programs on Windows. */
export function runProgram(program, args, options) {
  const all = { cwd: root, stdio: 'inherit', encoding: 'utf8', ...options };
  if (!program.endsWith('.cmd')) return spawnSync(program, args, all);
  return spawnSync([program, ...args].map((word) => `"${word}"`).join(' '), { ...all, shell: true });
}

const succeeds = (...command) => runProgram(...command).status === 0;

function packagesAreCurrent() {
  const read = (file) => JSON.parse(readFileSync(join(root, file), 'utf8')).packages;
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(join(root, record))) return false;
  const installed = read(record);
  return Object.entries(read('package-lock.json')).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  );
}

export function ensurePackages() {
  if (packagesAreCurrent()) return;
  console.log('Installing packages...');
  const npm = findProgram(['npm']);
  if (!npm || !succeeds(npm, ['ci', '--include=dev', '--no-audit', '--no-fund']))
    throw new Missing('The packages could not be installed: run `npm ci`, fix what it reports, and try again.');
}

const findChromium = () =>
  findProgram(
    ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
    [
      '/Applications/Chromium.app/Contents/MacOS/Chromium',
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    ],
  );

/** Does nothing unless this is root on a system with apt. */
export function installDebianPackages(names) {
  const apt = process.getuid?.() === 0 && findProgram(['apt-get']);
  if (!apt) return;
  console.log(`Installing ${names.join(', ')}...`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // Another test may be installing something too.
  const install = ['install', '-y', '-qq', '-o', 'DPkg::Lock::Timeout=300', '--no-install-recommends', ...names];
  if (succeeds(apt, ['update', '-qq'])) runProgram(apt, install, { env });
}

/** Gives the path of a program whose Debian package has the same name. */
export function ensureProgram(name) {
  if (!findProgram([name])) installDebianPackages([name]);
  const program = findProgram([name]);
  if (program) return program;
  const installer = process.platform === 'darwin' ? 'brew install' : 'sudo apt-get install';
  throw new Missing(`${name} is missing: install it, for example with \`${installer} ${name}\`, and try again.`);
}

/** What the sandbox needs on Linux. macOS has its own. */
export function ensureSandboxPrograms() {
  const areThere = () => process.platform !== 'linux' || (findProgram(['bwrap']) && findProgram(['socat']));
  if (!areThere()) installDebianPackages(['bubblewrap', 'socat']);
  if (!areThere())
    throw new Missing('The sandbox needs bubblewrap and socat: `sudo apt-get install bubblewrap socat`.');
}

/** Gives the path of Chromium or Chrome. The headless shell is preferred: it loads an editor sooner. */
export function ensureChromium() {
  if (!findChromium()) installDebianPackages(['chromium-headless-shell', 'fonts-liberation']);
  const chromium = findChromium();
  if (chromium) return chromium;
  throw new Missing(
    'The editor tests need Chromium or Chrome on PATH: `sudo apt-get install chromium`, or install Chrome.',
  );
}

try {
  if (isMain(import.meta)) ensurePackages();
} catch (error) {
  explain(error);
}
