import { setTimeout } from 'node:timers/promises';

const SLICE_MS = 2000;

/**
 * Waits for `ms` of the time that the machine is awake. On macOS and Windows a plain timer runs on while the machine
 * sleeps, and every timeout would fire as it wakes. Here a sleep of any length uses up one slice.
 */
export async function sleepAwake(ms: number, signal?: AbortSignal): Promise<void> {
  let left = ms;
  do await setTimeout(Math.min(left, SLICE_MS), undefined, { signal });
  while ((left -= SLICE_MS) > 0);
}
