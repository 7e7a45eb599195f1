import { setTimeout } from 'node:timers/promises';

const SLICE_MS = 2000;

/**
 * Waits until the machine has been awake for `ms`. On macOS and Windows a plain timer keeps running while the machine
 * sleeps, so every timeout would fire when it wakes. This waits in short slices, and a sleep of any length uses up only
 * one.
 */
export async function sleepAwake(ms: number, signal?: AbortSignal): Promise<void> {
  let left = ms;
  do await setTimeout(Math.min(left, SLICE_MS), undefined, { signal });
  while ((left -= SLICE_MS) > 0);
}
