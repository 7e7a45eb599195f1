// Boards of dependent tasks, drawn at random from a seed.
import { sum } from './timing.mjs';

const SHORTEST_MS = 100;
const LONGEST_MS = 300;
const MOST_BLOCKERS = 3;

/** Park and Miller's generator. It gives whole numbers below `limit`. */
function dice(seed) {
  let state = seed;
  return (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
}

/** Each task has its length in `ms`, and waits for up to three earlier ones, by their indexes. */
export function drawPlan(count, seed) {
  const roll = dice(seed);
  return Array.from({ length: count }, (_, index) => {
    const blockers = Array.from({ length: index > 0 ? roll(MOST_BLOCKERS + 1) : 0 }, () => roll(index));
    return { ms: SHORTEST_MS + roll(LONGEST_MS - SHORTEST_MS + 1), blockers: [...new Set(blockers)] };
  });
}

/** No schedule can be shorter than the longest chain, or than the work shared out evenly. */
export function lowerBound(plan, members) {
  const ends = [];
  for (const { ms, blockers } of plan) ends.push(ms + Math.max(0, ...blockers.map((index) => ends[index])));
  return Math.max(...ends, sum(plan.map(({ ms }) => ms)) / members);
}
