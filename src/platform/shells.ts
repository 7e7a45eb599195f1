// The shell that runs commands on each system, and how all the processes that a command starts are ended with it.
import { win32 } from 'node:path';
import { endWindowsProcess, thisInstallation, windowsProgram } from './programs';

export interface SystemShell {
  name: 'bash' | 'Git Bash' | 'PowerShell';
  program: string;
  args(command: string): string[];
  /**
   * Set for a shell that reads the command and the command's input from its standard input. That pipe then stays
   * open, and closing it ends the command.
   */
  request?: (command: string, input: string) => string;
  /** Whether the command leads a process group of its own. */
  detached: boolean;
  /** Ends the command and all the processes that it started. */
  kill(pid: number, signal: 'SIGTERM' | 'SIGKILL'): void;
}

/**
 * Descriptor 3 is a pipe from Muster. It closes when the command has ended or Muster has died, and a watcher in the
 * background then ends all the processes that the command started. The watcher ends the whole session, because
 * `timeout` and job control make process groups of their own. Without `--norc`, bash mistakes input from Node for a
 * remote login, and reads ~/.bashrc.
 */
const WATCHED =
  '{ trap "" TERM; read -r -u 3; pkill -KILL -s $$; kill -KILL 0; } >/dev/null 2>&1 & exec bash --norc -c -- "$1" 3<&- 2>&1';

export const bash: SystemShell = {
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

/**
 * Prints the Windows id of each process that descends from `leader`, or is in a process group that such a process
 * leads. Parents come first, so that none lives to report its child's death in the command's output.
 * Git Bash's `ps` has the columns PID, PPID, PGID and WINPID, and may put a letter for the state before them.
 */
const FAMILY_IN_AWK = [
  '{ sub(/^[A-Z]/, ""); parent[$1] = $2; group[$1] = $3; windows[$1] = $4 }',
  'function add(pid) { found[pid]; more = 1; if (pid in windows) print windows[pid] }',
  'function grouped(pid) { return (pid in group) && (group[pid] in found) }',
  'END { add(leader); while (more) { more = 0; for (pid in parent)',
  'if (!(pid in found) && ((parent[pid] in found) || (grouped(pid) && !grouped(parent[pid])))) add(pid) } }',
].join(' ');

/**
 * Git Bash changes the arguments that a Windows program gives it: it halves doubled backslashes, and cuts the text at
 * about 8,186 characters. So the command comes through standard input, and this script is short and has no backslash.
 *
 * `taskkill /t` alone misses whatever a script such as `npx` starts, because each `exec` in Git Bash breaks the chain
 * of Windows parents. So the command gets a process group, and when the input closes, a watcher ends its
 * processes one by one, going by Git Bash's own record of them.
 */
const WATCHED_IN_GIT_BASH = [
  `IFS= read -r -d '' muster_command && IFS= read -r -d '' muster_input || exit 1;`,
  // The shell's own notes about its jobs must not reach the command's output.
  'exec 3<&0 </dev/null 2>/dev/null;',
  'muster_run() { "$BASH" --norc -c -- "$muster_command"; };',
  'set -m;',
  // An empty pipe is not the same as no input: ripgrep would search it.
  'if [ -n "$muster_input" ]; then printf %s "$muster_input" | muster_run; else muster_run; fi 3<&- 2>&1 &',
  'group=$!; set +m;',
  // The watcher leaves the worktree, because Windows cannot remove a folder that a process is working in.
  '{ cd /; read -r -u 3;',
  `for pid in $(ps | awk -v leader=$group '${FAMILY_IN_AWK}');`,
  'do MSYS_NO_PATHCONV=1 taskkill /pid $pid /t /f; done;',
  'kill -KILL -- -$group; } >/dev/null &',
  'wait $group',
].join(' ');

export const gitBash = (program: string): SystemShell => ({
  name: 'Git Bash',
  program,
  args: () => ['--norc', '-c', WATCHED_IN_GIT_BASH],
  request: (command, input) => `${command}\0${input}\0`,
  detached: false,
  kill(pid, signal) {
    // Until the grace period is over, the watcher must stay alive to do its work.
    if (signal === 'SIGKILL') endWindowsProcess(pid);
  },
});

export function findShell({ platform, env, exists } = thisInstallation): SystemShell {
  if (platform !== 'win32') return bash;
  // The bash.exe on the PATH is usually WSL's, which sees other files and programs.
  const program = [
    env.ProgramFiles && win32.join(env.ProgramFiles, 'Git'),
    env.LOCALAPPDATA && win32.join(env.LOCALAPPDATA, 'Programs', 'Git'),
    ...(env.PATH ?? '').split(';').map((folder) => /^(.+)\\cmd\\?$/i.exec(folder)?.[1]),
  ]
    .flatMap((git) => (git ? [win32.join(git, 'bin', 'bash.exe')] : []))
    .find((file) => exists(file));
  if (program) return gitBash(program);
  return {
    name: 'PowerShell',
    program: windowsProgram('WindowsPowerShell\\v1.0\\powershell.exe', env),
    args: (command) => ['-NoProfile', '-NonInteractive', '-Command', command],
    detached: false,
    kill: endWindowsProcess,
  };
}
