// Ends a process with all that it started. An editor's children leave its process group, and some outlive SIGTERM.
import { execFileSync } from 'node:child_process';

function listProcesses() {
  const options = { encoding: 'utf8', env: { PATH: process.env.PATH, LC_ALL: 'C' }, maxBuffer: Infinity };
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,lstart=,args=', '-ww'], options);
  return [...table.matchAll(/^ *(\d+) +(\d+) +(.*? \d{4}) +(.*)$/gm)].map(([, pid, parent, started, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started,
    command,
  }));
}

/**
 * The process and its descendants. Call this before ending any, because an orphan no longer shows who its parent was.
 */
export function processTree(pid) {
  const all = listProcesses();
  const tree = all.filter((one) => one.pid === pid);
  for (const member of tree) tree.push(...all.filter(({ parent }) => parent === member.pid));
  return tree;
}

/** Kills those of `processes` that are still running. The start time is compared in case an id has been reused. */
export function killAll(processes) {
  const running = new Map(listProcesses().map(({ pid, started }) => [pid, started]));
  for (const { pid, started } of processes) {
    try {
      if (running.get(pid) === started) process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}
