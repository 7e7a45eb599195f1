// Derives Claude Code's latest turn from the hook log. Replaying the log after a reload gives the same result.
import { tellsOfLimit } from '../agent/provider-limits';
import type { HookEvent } from './hook-log';

/** These tools leave subagents running in the background, which the Esc key does not end. */
const DELEGATING = ['Agent', 'Workflow'];
const LIMITS = ['rate_limit', 'billing_error'];

export interface OpenTurn {
  phase: 'open';
  activity?: string;
  /** Queued mail or a background subagent can carry a turn past several answers. */
  answers: string[];
  /** The model has answered everything that it was given. */
  isAnswered: boolean;
  hasDelegated: boolean;
}

export type Turn =
  | { phase: 'starting' | 'ready' }
  | OpenTurn
  | { phase: 'finished'; text: string }
  | { phase: 'interrupted'; by: 'user' | 'muster' }
  | { phase: 'limited'; reason: string }
  | { phase: 'failed'; error: string };

export function advance(turn: Turn, event: HookEvent): Turn {
  const open = turn.phase === 'open' ? turn : undefined;
  const current: OpenTurn = open ?? { phase: 'open', answers: [], isAnswered: false, hasDelegated: false };
  switch (event.kind) {
    case 'started':
      return turn.phase === 'starting' ? { phase: 'ready' } : turn;
    case 'prompted':
      return { ...current, activity: undefined, isAnswered: false };
    case 'tool': {
      // Claude Code does not wait for this hook, so it can come after the turn's end.
      const hasDelegated = current.hasDelegated || DELEGATING.includes(event.name);
      return open ? { ...open, activity: event.activity, hasDelegated } : turn;
    }
    case 'answered':
      return open ? { ...open, activity: undefined, answers: [...open.answers, event.text], isAnswered: true } : turn;
    case 'finished':
      // A prompt can be logged between the session's last look and this line.
      return open?.isAnswered ? { phase: 'finished', text: open.answers.filter(Boolean).join('\n\n') } : turn;
    case 'interrupted':
      return open ? { phase: 'interrupted', by: event.by } : turn;
    case 'failed':
      return failure(event.cause, event.text.trim() || event.cause);
    case 'admitted':
    case 'attributed':
      return turn;
    case 'limit-reported':
      return turn.phase === 'limited' ? { phase: 'ready' } : turn;
  }
}

function failure(cause: string, said: string): Turn {
  const isLimit = cause === 'unknown' ? tellsOfLimit(said) : LIMITS.includes(cause);
  return isLimit ? { phase: 'limited', reason: said } : { phase: 'failed', error: explain(cause, said) };
}

function explain(cause: string, said: string): string {
  return cause === 'authentication_failed'
    ? `Claude Code is not logged in (${said}). Run "claude auth login" in a terminal, then bring the member back.`
    : `Claude Code's model request failed (${said}). When that is resolved, bring the member back. It will keep its session.`;
}
