// Runs a suite in desktop VS Code, in a scratch profile that has only the packaged Muster installed.
import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { writeSettings } from '../../../scripts/code-server.mjs';
import { runProgram } from '../../../scripts/prerequisites.mjs';
import { withRunFolder } from './run-folder.mjs';

/** Changes to this process's environment. A variable that is `undefined` is left out of a child's. */
function environmentChanges(folder) {
  // An editor sets these for its children. They would send the install to that editor, or start this one as plain Node.
  const inherited = Object.keys(process.env).filter((name) => /^(VSCODE|ELECTRON)_/i.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    // Keeps the editor from adding a login shell's variables.
    VSCODE_CLI: '1',
    DONT_PROMPT_WSL_INSTALL: '1',
    // Muster's state folder, which would otherwise be the user's own.
    XDG_STATE_HOME: join(folder, 'state'),
  };
}

function install(executable, vsix, profile, changes) {
  const cli = resolveCliPathFromVSCodeExecutablePath(executable);
  const options = { stdio: 'pipe', env: { ...process.env, ...changes } };
  const { status, error, stdout, stderr } = runProgram(cli, [...profile, `--install-extension=${vsix}`], options);
  if (status !== 0) throw new Error(`VS Code could not install ${vsix}:\n${error?.message ?? stdout + stderr}`);
}

/** Gives the names of the tests that passed. If the run fails, the editor's logs are copied to the folder `logs`. */
export async function runOnDesktop({ executable, vsix, suite, logs }) {
  await rm(logs, { recursive: true, force: true });
  return withRunFolder(suite, async ({ folder, project, paths }) => {
    const data = join(folder, 'data');
    const profile = [`--user-data-dir=${data}`, `--extensions-dir=${join(folder, 'extensions')}`];
    const changes = environmentChanges(folder);
    await writeSettings(folder, {});
    install(executable, vsix, profile, changes);
    await runTests({
      vscodeExecutablePath: executable,
      ...paths,
      // With secrets in memory, the editor does not ask to unlock the system's keychain.
      launchArgs: [project, ...profile, '--use-inmemory-secretstorage'],
      extensionTestsEnv: changes,
    }).catch(async (error) => {
      if (!existsSync(join(data, 'logs'))) throw error;
      await cp(join(data, 'logs'), logs, { recursive: true });
      throw new Error(`${error.message}. The editor's logs are in ${logs}.`);
    });
  });
}
