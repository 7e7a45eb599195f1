export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

export const median = (values) => quantile(values, 0.5);

/** Wraps `work` in a function that returns how many milliseconds it took. */
export const timed = (work) => async () => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

/**
 * Runs each trial once per round, and returns the results by trial name. Other load on the machine then affects all
 * trials alike. Every other round runs in reverse, so that no trial always follows the same one.
 */
export async function inTurn(rounds, trials) {
  const order = Object.entries(trials);
  const samples = Object.fromEntries(order.map(([name]) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, trial] of order) samples[name].push(await trial());
    order.reverse();
  }
  return samples;
}

/**
 * Returns the result of `work`, and the longest time that the event loop was blocked meanwhile, to within a
 * millisecond.
 */
export async function watchingLoop(work) {
  let last = performance.now();
  let longest = 0;
  function tick() {
    const now = performance.now();
    longest = Math.max(longest, now - last);
    last = now;
  }
  const timer = setInterval(tick, 1);
  const value = await work().finally(() => clearInterval(timer));
  tick();
  return { value, longest };
}
