// Waits that end early: at a time limit, or when a signal aborts.
import { ExpectedError } from '../expected-error';
import type { LiveState } from './live-state';
import type { Environment } from './ports/environment';

/** Like `team.until`, but returns false if the time runs out first. */
export async function within(
  env: Pick<Environment, 'sleep'>,
  team: LiveState,
  condition: () => boolean,
  { timeoutMs, signal }: { timeoutMs?: number; signal?: AbortSignal },
): Promise<boolean> {
  const done = new AbortController();
  const held = team.until(condition, signal ? AbortSignal.any([signal, done.signal]) : done.signal).then(() => true);
  const limit =
    timeoutMs === undefined || timeoutMs === Infinity ? [] : [env.sleep(timeoutMs, done.signal).then(() => false)];
  return Promise.race([held, ...limit]).finally(() => done.abort());
}

/** Settles as `work` does, or rejects as soon as `signal` aborts. Foreign code may ignore a signal and never end. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(new ExpectedError('The turn was cancelled.'));
    // Remove the listener afterwards: while it has one, Node keeps a signal from `AbortSignal.any` in memory, along
    // with everything that its reason refers to.
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}
