// Reports caught errors so that a bug in Muster is never blamed on something else.
import { isBug } from '../expected-error';
import { messageOf, Refusal, type ErrorCode } from '../team/model/refusal';
import type { Log } from './ports/environment';

/** Describes an error for the user. If it is a bug, its stack is also logged. */
export function diagnose(error: unknown, log: Pick<Log, 'error'>): { cause: string; internal?: true } {
  if (!isBug(error)) return { cause: messageOf(error) };
  log.error(error instanceof Error ? error : String(error));
  const cause = `This is a bug in Muster: ${messageOf(error)}. Please report it, with the stack trace from Muster's log.`;
  return { cause, internal: true };
}

/** Returns a refusal unchanged. Any other error gets `code`, and is worded by `explain` unless it is a bug. */
export function asRefusal(
  error: unknown,
  log: Pick<Log, 'error'>,
  code: ErrorCode,
  explain = (cause: string): string => cause,
): Refusal {
  if (error instanceof Refusal) return error;
  const { cause, internal } = diagnose(error, log);
  return new Refusal(code, internal ? cause : explain(cause), internal);
}
