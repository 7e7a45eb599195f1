import { ExpectedError } from '../../expected-error';

export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'UNKNOWN_TOOL'
  | 'NO_TEAM'
  | 'TEAM_ACTIVE'
  | 'NAME_TAKEN'
  | 'NOT_FOUND'
  | 'NOT_ALLOWED'
  | 'LIMIT'
  | 'STALE_REVISION'
  | 'ALREADY_CLAIMED'
  | 'BLOCKED'
  | 'INVALID_TRANSITION'
  | 'DEPENDENCY_CYCLE'
  | 'HAS_DEPENDENTS'
  | 'MODEL_UNAVAILABLE'
  | 'HOST_UNAVAILABLE'
  | 'CANCELLED'
  | 'READ_ONLY'
  | 'STORAGE';

const MAX_MESSAGE_CHARS = 16_000;

/** A message may quote input of any length. Its cause comes first and its advice last, so the middle goes. */
function shortened(message: string): string {
  if (message.length <= MAX_MESSAGE_CHARS) return message;
  const half = MAX_MESSAGE_CHARS / 2 - 1;
  return `${message.slice(0, half)}…${message.slice(-half)}`.toWellFormed();
}

/** An expected error. Its message names the cause and what to do next, for a person or a model to act on. */
export class Refusal extends ExpectedError {
  static override readonly className: string = 'Refusal';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The cause is a bug of Muster's own, whatever the code says. */
    readonly internal?: true,
  ) {
    super(shortened(message));
  }
}

/**
 * A refusal with separate wording for the user and for a model, which needs the names of tools, fields or revisions.
 * `message` is the user's wording, so interfaces need no special case. Only the answer to a tool call uses `forModel`.
 */
export class TwofoldRefusal extends Refusal {
  static override readonly className = 'TwofoldRefusal';

  readonly forModel: string;

  constructor(code: ErrorCode, { user, model }: { user: string; model: string }) {
    super(code, user);
    this.forModel = model;
  }
}

export const toModel = (refusal: Refusal): Refusal =>
  refusal instanceof TwofoldRefusal ? new Refusal(refusal.code, refusal.forModel) : refusal;

export type Result<T = unknown> =
  { ok: true; value: T } | { ok: false; error: { code: ErrorCode; message: string; internal?: true } };

export const failure = ({ code, message, internal }: Refusal): Result<never> => ({
  ok: false,
  error: { code, message, ...(internal && { internal }) },
});

/** Throws the refusal of a call that failed. */
export async function valueOf<T>(call: Promise<Result<T>>): Promise<T> {
  const result = await call;
  if (result.ok) return result.value;
  throw new Refusal(result.error.code, result.error.message, result.error.internal);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
