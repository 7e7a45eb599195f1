// What to do when a model request fails.
import { ModelError } from '../../models/port';
import { messageOf } from '../../team/refusal';

export type Response =
  | { kind: 'retry'; afterMs: number; waitingFor: string }
  /** Only the user can help, and other members would meet the same. The turn and the task are kept. */
  | { kind: 'pause'; detail: string }
  | { kind: 'fail'; error: string };

const RATE_LIMIT_WAITS_MS = [2000, 5000, 15_000, 30_000, 60_000, 60_000];
const FAULT_WAITS_MS = [1000, 3000];

/** `attempt` counts the failures in a row before this one. */
export function respondTo(error: unknown, model: string, attempt: number): Response {
  const said = messageOf(error);
  switch (error instanceof ModelError ? error.kind : 'other') {
    case 'consent':
      return {
        kind: 'pause',
        detail: `Muster was not allowed to use ${model}. Resume and allow it when asked, or grant it under Accounts > Manage Language Model Access.`,
      };
    case 'quota':
      return { kind: 'pause', detail: `The quota for ${model} is spent (${said}). Resume when it has been renewed.` };
    case 'missing':
      return {
        kind: 'pause',
        detail: `The model ${model} is not available. Sign in to its provider or enable it, then resume.`,
      };
    case 'rate-limit': {
      const afterMs = RATE_LIMIT_WAITS_MS[attempt];
      if (afterMs !== undefined) return { kind: 'retry', afterMs, waitingFor: 'rate limit' };
      return { kind: 'pause', detail: `${model} is still rate-limited after ${attempt} waits. Resume later.` };
    }
    case 'other': {
      const afterMs = FAULT_WAITS_MS[attempt];
      if (afterMs !== undefined) return { kind: 'retry', afterMs, waitingFor: 'a retry of a failed request' };
      return { kind: 'fail', error: `${model} failed ${attempt + 1} times in a row: ${said}` };
    }
  }
}
