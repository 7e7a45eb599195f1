// Finding, starting and ending other programs.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import { ExpectedError } from '../expected-error';

/** The parts of a machine that decide where its programs are. Tests pass their own. */
export interface Installation {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  exists: (file: string) => boolean;
}

export const thisInstallation: Installation = { platform: process.platform, env: process.env, exists: existsSync };

/** The full path of a program that comes with Windows. */
export const windowsProgram = (path: string, env: NodeJS.ProcessEnv): string =>
  win32.join(env.SystemRoot ?? 'C:\\Windows', 'System32', path);

function findOnPath(names: string[], path: string | undefined, { env, exists }: Installation): string | undefined {
  return (path ?? env.PATH ?? '')
    .split(';')
    .map((folder) => folder.replaceAll('"', ''))
    .filter((folder) => win32.isAbsolute(folder))
    .flatMap((folder) => names.map((name) => win32.join(folder, name)))
    .find((file) => exists(file));
}

/**
 * What to pass to `spawn` to run `command` from `path`, or else from the PATH. Windows looks for a bare name in the
 * working folder first, where a project or a member could have put a `claude.cmd`, so there it gives the full path.
 * For a program that is not on the PATH, that is a path in Windows' own folder, so that starting it fails as usual.
 */
export function programPath(command: string, path?: string, installation = thisInstallation): string {
  if (installation.platform !== 'win32' || win32.basename(command) !== command) return command;
  const endings = (installation.env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  const names = endings.includes(win32.extname(command).toLowerCase())
    ? [command]
    : endings.map((ending) => command + ending);
  return findOnPath(names, path, installation) ?? windowsProgram(command, installation.env);
}

export const gitProgram = (installation = thisInstallation): string =>
  installation.platform === 'win32' ? programPath('git.exe', undefined, installation) : 'git';

const OLDEST_NODE = 20;

/** `node.exe` may be a version manager's shim, which starts another process and picks a version for each folder. */
async function describeNode(node: string): Promise<string> {
  const args = ['-p', 'process.versions.node + " " + process.execPath'];
  return (await promisify(execFile)(node, args, { windowsHide: true, timeout: 20_000 })).stdout;
}

/**
 * The Node that runs Muster's programs in a terminal. It is `ownNode`, except in the desktop editor on Windows. There
 * `ownNode` is Electron, which is not a console program: it gets no keys, and has no terminal to pass on to an agent.
 */
export async function terminalNode(
  ownNode: string,
  installation = thisInstallation,
  describe = describeNode,
): Promise<string> {
  if (installation.platform !== 'win32' || win32.basename(ownNode).toLowerCase() === 'node.exe') return ownNode;
  const found = findOnPath(['node.exe'], undefined, installation);
  const description = found === undefined ? '' : await describe(found).catch(() => '');
  const [, major, path] = /^(\d+)\S* (.+)/m.exec(description) ?? [];
  if (path !== undefined && Number(major) >= OLDEST_NODE) return path;
  const problem =
    found === undefined ? 'node.exe is not on the PATH' : `${found} ${major ? `is version ${major}` : 'did not run'}`;
  throw new ExpectedError(
    `On Windows, an agent's terminal needs Node.js ${OLDEST_NODE} or later, but ${problem}. Install Node.js, and restart the editor.`,
  );
}

/** Ends a process on Windows, with the descendants whose parents are still running. */
export function endWindowsProcess(pid: number): void {
  spawnSync(windowsProgram('taskkill.exe', process.env), ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
}
