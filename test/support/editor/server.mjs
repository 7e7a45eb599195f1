// One code-server with the packaged Muster and the driver installed, cut off from this machine's user.
import { mkdir, mkdtemp, realpath, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ensureCodeServer } from '../../../scripts/code-server-install.mjs';
import { startCodeServer } from '../../../scripts/code-server.mjs';
import { packageCompanion, packageMuster } from '../../../scripts/package.mjs';
import { processTree } from '../../../scripts/process-tree.mjs';
import { root } from '../../../scripts/project.mjs';

export const scratchFolder = async () => realpath(await mkdtemp(join(tmpdir(), 'muster-')));

/** Built from nothing, so that no variable or credential of the user's reaches an editor or an agent's command. */
export async function bareEnvironment(folder) {
  const [HOME, TMPDIR] = [join(folder, 'home'), join(folder, 'tmp')];
  for (const path of [HOME, TMPDIR]) await mkdir(path, { recursive: true });
  return {
    HOME,
    TMPDIR,
    XDG_STATE_HOME: join(folder, 'state'),
    PATH: [dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(':'),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    // Keeps the editor from adding a login shell's variables.
    VSCODE_CLI: '1',
    npm_config_update_notifier: 'false',
  };
}

/** What the server runs for its windows, and keeps for hours after they close: extension hosts and terminals. */
export function sessionProcesses(address) {
  const all = processTree(address.pid);
  const ofType = (type) => all.filter(({ command }) => command.includes(`--type=${type}`));
  return [
    ...ofType('extensionHost').flatMap(({ pid }) => processTree(pid)),
    ...ofType('ptyHost').flatMap(({ pid }) => processTree(pid).slice(1)),
  ];
}

/** Fills `folder` with links to the editor's own extensions of these `names`, and to the packages that they share. */
async function linkBuiltIns([, entry], folder, names) {
  await mkdir(folder);
  for (const name of ['node_modules', ...names])
    await symlink(join(entry, '../../../lib/vscode/extensions', name), join(folder, name));
  return folder;
}

/**
 * `command` starts the editor, by default the pinned one. `companions` are the source folders of more extensions to install. `builtIns` names those of the editor's own to keep,
 * by default all. `address` is plain data, for `launchEditor`.
 */
export async function startServer({ command = ensureCodeServer(), companions = [], builtIns } = {}) {
  const folder = await scratchFolder();
  const remove = () => rm(folder, { recursive: true, force: true, maxRetries: 5 });
  try {
    const vsix = await packageMuster(join(folder, 'muster.vsix'));
    const extensions = [vsix];
    for (const source of [join(root, 'test/support/editor/driver'), ...companions])
      extensions.push(await packageCompanion(source, join(folder, `companion-${extensions.length}.vsix`)));

    const link = join(folder, 'link.json');
    const env = { ...(await bareEnvironment(folder)), MUSTER_TEST_LINK: link };
    const flags = ['--disable-workspace-trust', '--ignore-last-opened'];
    if (builtIns)
      flags.push(`--builtin-extensions-dir=${await linkBuiltIns(command, join(folder, 'built-in'), builtIns)}`);
    const { url, pid, stop } = await startCodeServer({ command, folder, extensions, env, flags });
    return { address: { url, pid, folder, link, vsix }, stop: () => stop().then(remove) };
  } catch (error) {
    await remove();
    throw error;
  }
}
