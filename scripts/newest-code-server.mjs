// Installs the newest code-server in the npm registry. It is not pinned, so that a change in VS Code fails a test here
// before a user meets it. npm compiles its native modules, which takes some minutes for each new release.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ensureFromConda, GET_CONDA } from './conda.mjs';
import { cache, findProgram, installDebianPackages, Missing, runProgram } from './prerequisites.mjs';

/** How many releases are tried, from the newest back, when the registry lacks packages that they depend on. */
const TRIES = 3;

/** The programs that the native modules are built with, and the Debian package of each. */
const BUILD_TOOLS = {
  'c++': 'g++',
  make: 'make',
  python3: 'python3',
  ...(process.platform === 'linux' && { 'pkg-config': 'pkg-config', 'krb5-config': 'libkrb5-dev' }),
};

function ensureBuildTools() {
  const missing = () => Object.keys(BUILD_TOOLS).filter((name) => !findProgram([name]));
  const packages = () => missing().map((name) => BUILD_TOOLS[name]);
  if (missing().length > 0) installDebianPackages(packages());
  if (missing().length === 0) return;
  const cure = process.platform === 'linux' ? `sudo apt-get install ${packages().join(' ')}` : 'xcode-select --install';
  throw new Missing(`The newest code-server cannot be built without ${missing().join(', ')}: \`${cure}\`.`);
}

function askRegistry(name, field) {
  const { status, stdout } = runProgram('npm', ['view', name, field, '--json'], { stdio: 'pipe' });
  if (status !== 0)
    throw new Missing(`The npm registry did not describe ${name}: run \`npm view ${name}\` to see why.`);
  return JSON.parse(stdout);
}

/** code-server refuses to install on any other major version of Node than its own. */
function ensureNode(version) {
  const [major] = /\d+/.exec(askRegistry(`code-server@${version}`, 'engines.node'));
  if (process.versions.node.startsWith(`${major}.`)) return process.execPath;
  const prefix = join(cache, `nodejs-${major}`);
  if (ensureFromConda(prefix, 'nodejs', major)) return join(prefix, 'bin/node');
  throw new Missing(`The newest code-server needs Node ${major}: run the tests with that version, or ${GET_CONDA}.`);
}

/** Gives what the registry lacks, in npm's words, or nothing once the release is installed. */
function install(folder, version, node) {
  console.log(`Installing code-server ${version} in ${folder}. This takes some minutes...`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: { 'code-server': version } }));
  const prefix = dirname(dirname(node));
  const env = {
    ...process.env,
    PATH: [dirname(node), process.env.PATH].join(delimiter),
    // The modules are compiled against the headers beside Node. conda-forge keeps those of libuv and OpenSSL a level up.
    npm_config_nodedir: prefix,
    CPATH: join(prefix, 'include'),
    // code-server runs `npm install` for VS Code, whose beta packages can disagree about their peers' versions.
    npm_config_legacy_peer_deps: 'true',
  };
  const args = ['install', '--no-audit', '--no-fund', '--loglevel=error'];
  const { status, stderr } = runProgram('npm', args, { cwd: folder, env, stdio: 'pipe', maxBuffer: Infinity });
  if (status === 0) return undefined;
  const lacking = /404 Not Found.*|No matching version found.*/.exec(stderr);
  if (lacking) return lacking[0];
  console.error(stderr);
  throw new Missing(`code-server ${version} could not be installed: mend what npm reports above, and try again.`);
}

function installFirstOf(versions, folder) {
  ensureBuildTools();
  const passedOver = [];
  for (const version of versions) {
    const lacking = install(folder, version, ensureNode(version));
    if (!lacking) return { newest: versions[0], version, passedOver };
    passedOver.push(
      `code-server ${version} is not tested, because the registry lacks a package that it needs: ${lacking}`,
    );
  }
  throw new Missing(passedOver.join('\n'));
}

/** Gives the command that starts it. It is replaced when there is a new release, or when its folder has been removed. */
export function ensureNewestCodeServer() {
  const releases = askRegistry('code-server', 'versions').filter((version) => !version.includes('-'));
  const versions = releases.slice(-TRIES).reverse();
  const folder = join(cache, 'newest-code-server');
  const record = join(folder, 'installed.json');
  const read = () => JSON.parse(readFileSync(record, 'utf8'));
  if (!existsSync(record) || read().newest !== versions[0])
    writeFileSync(record, JSON.stringify(installFirstOf(versions, folder)));
  const { version, passedOver } = read();
  for (const reason of passedOver) console.warn(`${reason}\nTo try it again, remove ${folder}.`);
  console.log(`The newest-editor tests run on code-server ${version}.`);
  return [ensureNode(version), join(folder, 'node_modules/code-server/out/node/entry.js')];
}
