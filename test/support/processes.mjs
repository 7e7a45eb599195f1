// Processes that a test starts and that are not its to wait for, such as a team's in the background.
import { spawnSync } from 'node:child_process';
import { onTestFinished } from 'vitest';

/** One that has ended and has yet to be reaped is not running. */
export const isRunning = (pid) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());

export const endWithTest = (pid) => onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGKILL')));
