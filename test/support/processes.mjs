// Processes that a test starts but cannot wait for as its children, such as that of a team in the background.
import { onTestFinished } from 'vitest';
import { isRunning } from './agents/panes.mjs';

export { isRunning };

export const endWithTest = (pid) => onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGKILL')));
