export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

export const median = (values) => quantile(values, 0.5);

/** Makes a trial of `work`: it gives the milliseconds that `work` took. */
export const timed = (work) => async () => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

/**
 * Runs each trial once a round, and gives what each gave, by its name. Whatever else the machine does then weighs on all
 * of them alike. Every other round runs backwards, so that none always comes after the same one.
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

/** Gives what `work` gave, and the event loop's longest block meanwhile, to within a millisecond. */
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
