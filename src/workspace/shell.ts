// All that differs between systems in running a command.
import { execFile } from 'node:child_process';
import { win32 } from 'node:path';

export interface Shell {
  name: 'bash' | 'Git Bash' | 'PowerShell';
  program: string;
  args(command: string): string[];
  /** Whether the command leads a process group of its own. */
  detached: boolean;
  /** The editor's variables that no command may see, because they hold keys. */
  withheld?: () => string[];
  /** Ends the command and all that it started. */
  kill(pid: number, signal: 'SIGTERM' | 'SIGKILL'): void;
}

/**
 * Descriptor 3 is a pipe from the extension host. It closes when the command has ended or the host has died,
 * and the watcher then ends all that it started, so no process outlives either. That takes the whole session,
 * because `timeout` and job control make process groups of their own. Without `--norc`, bash takes
 * input from Node for a remote login, and reads ~/.bashrc.
 */
const WATCHED =
  '{ trap "" TERM; read -r -u 3; pkill -KILL -s $$; kill -KILL 0; } >/dev/null 2>&1 & exec bash --norc -c -- "$1" 3<&- 2>&1';

export const bash: Shell = {
  name: 'bash',
  program: 'bash',
  args: (command) => ['--norc', '-c', WATCHED, 'bash', command],
  detached: true,
  kill(pid, signal) {
    try {
      process.kill(-pid, signal);
    } catch {
      // The group has already ended.
    }
  },
};

const onWindows = {
  detached: false,
  kill: (pid: number): void => void execFile('taskkill', ['/pid', String(pid), '/t', '/f'], () => undefined),
};

export function findShell(platform: NodeJS.Platform, env: NodeJS.ProcessEnv, exists: (file: string) => boolean): Shell {
  if (platform !== 'win32') return bash;
  // The bash.exe on PATH is usually WSL's, which sees other files and programs.
  const gitBash = [
    env.ProgramFiles && win32.join(env.ProgramFiles, 'Git'),
    env.LOCALAPPDATA && win32.join(env.LOCALAPPDATA, 'Programs', 'Git'),
    ...(env.PATH ?? '').split(';').map((folder) => /^(.+)\\cmd\\?$/i.exec(folder)?.[1]),
  ]
    .flatMap((git) => (git ? [win32.join(git, 'bin', 'bash.exe')] : []))
    .find(exists);
  if (gitBash) return { ...onWindows, name: 'Git Bash', program: gitBash, args: (command) => ['-c', command] };
  return {
    ...onWindows,
    name: 'PowerShell',
    program: 'powershell.exe',
    args: (command) => ['-NoProfile', '-NonInteractive', '-Command', command],
  };
}
