// What to do when a model request fails.
import { ModelError } from '../../models/port';
import { messageOf } from '../../team/model/refusal';

export type Response =
  /** Everyone on the provider waits. When the waits have run out, the team pauses. */
  | { kind: 'back-off'; waitingFor: string; scheduleMs: number[]; detail: string }
  | { kind: 'retry'; afterMs: number; waitingFor: string }
  /** The model takes less than it says. */
  | { kind: 'shrink' }
  /** Only the user can help, and other members would meet the same. The turn and the task are kept. */
  | { kind: 'pause'; detail: string }
  | { kind: 'fail'; error: string };

const RATE_LIMIT_WAITS_MS = [2, 5, 15, 30, 60, 60, 120, 300, 300].map((seconds) => seconds * 1000);
const OUTAGE_WAITS_MS = [2, 5, 15, 30, 60, 60, 120, 300, 300, 900, 900, 900].map((seconds) => seconds * 1000);
const FAULT_WAITS_MS = [1000, 3000];
const LONGEST_WAIT_MS = 900_000;

/** `retries` counts the member's own retries in a row. */
export function respondTo(error: unknown, model: string, retries: number): Response {
  const said = messageOf(error);
  const pause = (detail: string): Response => ({ kind: 'pause', detail });
  const afterMs = FAULT_WAITS_MS[retries];
  const askedMs = error instanceof ModelError ? error.retryAfterMs : 0;
  const atLeastAsked = (scheduleMs: number[]): number[] => scheduleMs.map((ms) => Math.max(ms, askedMs));
  if (askedMs > LONGEST_WAIT_MS)
    return pause(`${model} takes no request for ${Math.ceil(askedMs / 60_000)} minutes (${said}). Resume then.`);
  switch (error instanceof ModelError ? error.kind : 'other') {
    case 'consent':
      return pause(
        `Muster was not allowed to use ${model}. Resume and allow it when asked, or grant it under Accounts > Manage Language Model Access.`,
      );
    case 'quota':
      return pause(`The quota for ${model} is spent (${said}). Resume when it has been renewed.`);
    case 'missing':
      return pause(`The model ${model} is not available. Sign in to its provider or enable it, then resume.`);
    case 'refused':
      return pause(`${model} is listed, but refuses requests (${said}).`);
    case 'overflow':
      return { kind: 'shrink' };
    case 'rate-limit': {
      const detail = `${model} is still rate-limited after a quarter of an hour. Resume later.`;
      return { kind: 'back-off', waitingFor: 'rate limit', scheduleMs: atLeastAsked(RATE_LIMIT_WAITS_MS), detail };
    }
    case 'unreachable': {
      const detail = `${model} could not be reached for an hour (${said}). Check the connection, then resume.`;
      const scheduleMs = atLeastAsked(OUTAGE_WAITS_MS);
      return { kind: 'back-off', waitingFor: 'its provider to be reachable', scheduleMs, detail };
    }
    case 'stalled':
      if (afterMs !== undefined) return { kind: 'retry', afterMs, waitingFor: 'a retry of a stalled request' };
      return pause(`${model} keeps stalling: ${said}. If it needs longer to think, raise muster.stallTimeout.`);
    case 'other':
      if (afterMs !== undefined) return { kind: 'retry', afterMs, waitingFor: 'a retry of a failed request' };
      return { kind: 'fail', error: `${model} failed ${retries + 1} times in a row: ${said}` };
  }
}
