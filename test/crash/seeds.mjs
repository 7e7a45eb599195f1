export const SEEDS = (process.env.CRASH_SEEDS ?? '1').split(',').map(Number);

/** Park and Miller's generator. A seed fixes the plan of faults; the scheduler still varies each run. */
export function randomBelow(seed) {
  let state = seed;
  return (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
}

/** Kills and restarts a host until one meets the goal. One life in five is cut while it opens the journal. */
