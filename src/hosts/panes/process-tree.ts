// Finds and ends all the processes in a pane. Agents run their commands in separate sessions, which a hangup does not
// reach.
import { spawnSync } from 'node:child_process';
import { endWindowsProcess } from '../../platform/programs';
import { system } from '../../platform/traits';

/**
 * The launcher's process group and the agent, with their descendants, but not the launcher itself. Call this before
 * ending any of them, because an orphan no longer shows who its parent was.
 */
export function processTree(launcherPid: number, agentPid: number | undefined): number[] {
  const found = new Set(agentPid === undefined ? [] : [agentPid]);
  if (!system.hasPosixTools) return [...found];
  const env = { PATH: `/bin:/usr/bin:${process.env.PATH ?? ''}` };
  const listing = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8', env });
  if (listing.error) return [...found];
  const rows = [...listing.stdout.matchAll(/(\d+) +(\d+) +(\d+)/g)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    group: Number(row[3]),
  }));
  for (const { pid, group } of rows) if (group === launcherPid) found.add(pid);
  for (const ancestor of found) for (const { pid, parent } of rows) if (parent === ancestor) found.add(pid);
  return [...found].filter((pid) => pid !== launcherPid && pid !== listing.pid);
}

export function signalAll(pids: number[], signal: 'SIGTERM' | 'SIGKILL'): void {
  for (const pid of pids) {
    try {
      if (system.hasPosixTools) process.kill(pid, signal);
      else endWindowsProcess(pid);
    } catch {
      // It has already ended.
    }
  }
}
