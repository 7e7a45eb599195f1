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

/** An expected "no". Its message names the cause and what to do next, for a person or a model to act on. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export type Result<T = unknown> = { ok: true; value: T } | { ok: false; error: { code: ErrorCode; message: string } };

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
