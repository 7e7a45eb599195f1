// Windows refuses to rename or remove a file while a virus scanner or a reader has it open, which is seldom for long.
import { setTimeout } from 'node:timers/promises';
import { mayBeHeld } from '../platform/files';

/** The waits between attempts, in ms. */
const WAITS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** Repeats the whole of `attempt`, so any check that it makes before a rename is made again. */
export async function retryWhileHeld<T>(attempt: () => T | Promise<T>, platform?: NodeJS.Platform): Promise<T> {
  for (const wait of WAITS) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayBeHeld(error, platform)) throw error;
    }
    await setTimeout(wait);
  }
  return attempt();
}

/** Blocks the thread while it waits. */
export function retryWhileHeldSync<T>(attempt: () => T, platform?: NodeJS.Platform): T {
  for (const wait of WAITS) {
    try {
      return attempt();
    } catch (error) {
      if (!mayBeHeld(error, platform)) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
  }
  return attempt();
}
