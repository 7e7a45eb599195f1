// Processes that a test starts and that are not its to wait for, such as a team's in the background.
import { onTestFinished } from 'vitest';
import { isRunning } from './agents/panes.mjs';

export { isRunning };

export const endWithTest = (pid) => onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGKILL')));
