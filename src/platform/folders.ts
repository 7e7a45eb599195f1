// Where Muster keeps the user's files on each system. The XDG variables count on all of them, if they hold a full path.
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

export function stateFolder(env: NodeJS.ProcessEnv, platform = process.platform): string {
  const { XDG_STATE_HOME: chosen = '', LOCALAPPDATA: local, HOME: home } = env;
  if (isAbsolute(chosen)) return join(chosen, 'muster');
  if (platform === 'win32') return join(local || join(homedir(), 'AppData', 'Local'), 'muster');
  return join(home || homedir(), platform === 'darwin' ? 'Library/Application Support' : '.local/state', 'muster');
}

/** The settings file of the `muster` command. */
export function userSettingsPath(env: NodeJS.ProcessEnv, platform = process.platform): string {
  const { XDG_CONFIG_HOME: chosen = '', APPDATA } = env;
  const usual = platform === 'win32' && APPDATA ? APPDATA : join(homedir(), '.config');
  return join(isAbsolute(chosen) ? chosen : usual, 'muster', 'settings.json');
}

/**
 * Where worktrees go unless the user names a folder. `storage` is the editor's global storage or the state folder.
 * Windows and macOS use neither. On Windows, they take up to a third of the 260 characters that many programs allow
 * in a path. On macOS, they have a space in their path, which breaks many build scripts.
 */
export function defaultWorktreeFolder(storage: string, env: NodeJS.ProcessEnv, platform = process.platform): string {
  if (platform !== 'win32' && platform !== 'darwin') return join(storage, 'worktrees');
  if (isAbsolute(env.XDG_STATE_HOME ?? '')) return join(stateFolder(env, platform), 'worktrees');
  return join((platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir(), '.muster', 'worktrees');
}
