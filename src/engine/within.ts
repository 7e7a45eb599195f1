import type { Team } from './team';

/** As `team.until`, but gives false if the time runs out first. */
export async function within(
  team: Team,
  condition: () => boolean,
  { timeoutMs, signal }: { timeoutMs?: number; signal?: AbortSignal },
): Promise<boolean> {
  const done = new AbortController();
  const held = team.until(condition, signal ? AbortSignal.any([signal, done.signal]) : done.signal).then(() => true);
  const limit =
    timeoutMs === undefined || timeoutMs === Infinity ? [] : [team.env.sleep(timeoutMs, done.signal).then(() => false)];
  return Promise.race([held, ...limit]).finally(() => done.abort());
}
