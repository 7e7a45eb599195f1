import assert from 'node:assert/strict';

/**
 * The limit is on processor time, so other load on the machine does not count. The runner limits memory and catches
 * hangs.
 */
const CAP_MS = 5000;

export async function capped(what, work) {
  const before = process.cpuUsage();
  const outcome = await work();
  const { user, system } = process.cpuUsage(before);
  const ms = Math.round((user + system) / 1000);
  assert(ms <= CAP_MS, `slow: ${what} took ${ms} ms`);
  return outcome;
}
