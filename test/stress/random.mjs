import { createHash } from 'node:crypto';

/** Park and Miller's generator. The seed is hashed, because small ones would all begin with small numbers. */
export function seeded(seed) {
  let state = 1 + (createHash('sha256').update(String(seed)).digest().readUInt32BE() % 2_147_483_646);
  const below = (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
  const pick = (items) => items[below(items.length)];
  return {
    below,
    pick,
    oneIn: (odds) => below(odds) === 0,
    /** Picks from `[weight, item]` pairs. */
    weighted: (pairs) => pick(pairs.flatMap(([weight, item]) => Array(weight).fill(item))),
  };
}
