// How a caught error is reported, so that a bug of Muster's is never passed off as another's fault.
import { isBug } from '../expected-error';
import { messageOf, Refusal, type ErrorCode } from '../team/model/refusal';
import type { Log } from './ports/environment';

/** What to say of an error. The stack of a bug is logged. */
export function diagnose(error: unknown, log: Pick<Log, 'error'>): { cause: string; internal?: true } {
  if (!isBug(error)) return { cause: messageOf(error) };
  log.error(error instanceof Error ? error : String(error));
  const cause = `This is a bug in Muster: ${messageOf(error)}. Please report it, with the stack trace from Muster's log.`;
  return { cause, internal: true };
}

/** A refusal stays as it is. Anything else gets `code`, and unless it is a bug, the wording of `explain`. */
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
