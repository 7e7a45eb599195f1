// Runs code-server on loopback, with all of its state in one folder.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { killAll, processTree } from './process-tree.mjs';

/** Keeps the editor from opening pages of its own and from calling anyone. */
const QUIET = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'workbench.colorTheme': 'Dark Modern',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'remote.autoForwardPorts': false,
};

/**
 * Replaces the user's settings. The editor reads each setting from one of two files, depending on its scope, so both
 * files get all of them.
 */
export async function writeSettings(folder, settings) {
  for (const scope of ['User', 'Machine']) {
    await mkdir(join(folder, 'data', scope), { recursive: true });
    await writeFile(join(folder, 'data', scope, 'settings.json'), JSON.stringify({ ...QUIET, ...settings }, null, 2));
  }
}

/**
 * Installs the `.vsix` files in `extensions` and serves. `command` is the editor's Node and its entry script.
 * With no `password`, anyone on this machine can get in.
 */
export async function startCodeServer({ command, folder, extensions, env, password, port = 0, flags = [] }) {
  const [node, entry] = command;
  const config = join(folder, 'config.yaml');
  await writeSettings(folder, {});
  await writeFile(config, password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n', { mode: 0o600 });

  const options = { cwd: folder, env: { ...env, EXTENSIONS_GALLERY: '{}' } };
  // Each of these would override the flags below, or hand the launch to an editor that is already running.
  for (const name of ['PASSWORD', 'HASHED_PASSWORD', 'PORT', 'CODE_SERVER_HOST', 'VSCODE_IPC_HOOK_CLI'])
    delete options.env[name];
  const common = [
    entry,
    `--config=${config}`,
    `--user-data-dir=${join(folder, 'data')}`,
    `--extensions-dir=${join(folder, 'extensions')}`,
  ];
  await promisify(execFile)(node, [...common, ...extensions.map((vsix) => `--install-extension=${vsix}`)], options);

  const serving = [`--bind-addr=127.0.0.1:${port}`, '--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  // Detached, so that Ctrl+C reaches only the caller, which can then still find every child.
  const server = spawn(node, [...common, ...serving, ...flags], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');
  const kill = () => killAll(processTree(server.pid));
  process.prependOnceListener('exit', kill);
  server.once('exit', () => process.off('exit', kill));

  return {
    url: await addressOf(server),
    pid: server.pid,
    exited,
    async stop() {
      if (server.exitCode === null && server.signalCode === null) kill();
      await exited;
    },
  };
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      output = (output + chunk).slice(-10_000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output);
      if (address) resolve(address[1]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.once('close', () => reject(new Error(`code-server did not start:\n${output}`)));
  });
}
