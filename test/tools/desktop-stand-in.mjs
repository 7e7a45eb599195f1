// Stands in for desktop VS Code's two programs: `bin/code`, which installs, and `code`, which runs a suite.
// It fails wherever the real ones would fail, hang or touch the user's own profile. Its `vscode` module is empty.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { parseArgs } from 'node:util';

// Each is in VS Code's table of options, src/vs/platform/environment/node/argv.ts, or is Chromium's `no-sandbox`.
const VALUES = [
  'user-data-dir',
  'extensions-dir',
  'install-extension',
  'extensionDevelopmentPath',
  'extensionTestsPath',
];
const SWITCHES = [
  'no-sandbox',
  'no-cached-data',
  'disable-gpu-sandbox',
  'disable-updates',
  'disable-workspace-trust',
  'skip-welcome',
  'skip-release-notes',
  'use-inmemory-secretstorage',
];
const MACOS_SOCKET_LIMIT = 103;

const [program, ...args] = process.argv.slice(2);
const options = Object.fromEntries([
  ...VALUES.map((name) => [name, { type: 'string' }]),
  ...SWITCHES.map((name) => [name, { type: 'boolean' }]),
]);
const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
const { 'user-data-dir': data, 'extensions-dir': extensions } = values;
const { env } = process;

assert.ok(data && extensions && !env.VSCODE_PORTABLE, "This would use the user's own profile.");
for (const name of VALUES) assert.ok(isAbsolute(values[name] ?? sep), `--${name} depends on the current folder.`);

function install() {
  assert.ok(!env.VSCODE_IPC_HOOK_CLI, 'This would install into the editor whose terminal it was started from.');
  const vsix = values['install-extension'];
  assert.ok(vsix.endsWith('.vsix'), 'This would be looked up in the marketplace.');
  const read = (path) => execFileSync('unzip', ['-p', vsix, join('extension', path)], { maxBuffer: Infinity });
  const { publisher, name, version, main } = JSON.parse(read('package.json'));
  read(main);
  mkdirSync(extensions, { recursive: true });
  writeFileSync(join(extensions, 'extensions.json'), JSON.stringify([{ id: `${publisher}.${name}`, version }]));
}

function checkWindow() {
  assert.ok(!env.ELECTRON_RUN_AS_NODE, 'This would start as plain Node.');
  assert.ok(env.DISPLAY, 'There is no display.');
  assert.ok(values['no-sandbox'], "Electron's sandbox is not set up in an unpacked archive.");
  assert.ok(values['disable-workspace-trust'], 'The folder would not be trusted.');
  assert.ok(join(data, '1.10-main.sock').length <= MACOS_SOCKET_LIMIT, "The socket's path is too long for macOS.");
  assert.equal(positionals.length, 1);
  assert.ok(statSync(positionals[0]).isDirectory());
  JSON.parse(readFileSync(join(data, 'User/settings.json'), 'utf8'));
  assert.equal(JSON.parse(readFileSync(join(extensions, 'extensions.json'), 'utf8'))[0].id, 'muster.muster');
}

/** Like the extension host, it loads the suite as CommonJS, and waits for the promise or the callback of its `run`. */
async function runSuite() {
  const { extensionDevelopmentPath: extension, extensionTestsPath: suite } = values;
  const manifest = JSON.parse(readFileSync(join(extension, 'package.json'), 'utf8'));
  assert.ok(manifest.engines.vscode && existsSync(join(extension, manifest.main)), 'The extension is not valid.');
  assert.ok(manifest.type !== 'module' && !suite.endsWith('.mjs'), 'The suite would be loaded as an ES module.');
  assert.ok(suite.startsWith(extension + sep), 'The suite belongs to no extension.');

  const load = Module._load;
  Module._load = (request, ...rest) => (request === 'vscode' ? {} : load(request, ...rest));
  process.chdir(dirname(data));
  const { run } = createRequire(import.meta.url)(suite);
  await new Promise((resolve, reject) => {
    const done = (error, failures) => (error || failures > 0 ? reject(error) : resolve());
    run(suite, done)?.then(resolve, reject);
  });
}

if (program === 'cli') install();
else {
  checkWindow();
  mkdirSync(join(data, 'logs'));
  writeFileSync(join(data, 'logs/main.log'), 'The window opened.');
  await runSuite();
  process.exit(0);
}
