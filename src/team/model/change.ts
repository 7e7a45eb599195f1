import type { TeamEvent } from './events';
import type { TeamState } from './state';

/**
 * A commit that is being built. A rule checks everything first and emits afterwards, so that a refusal changes nothing.
 */
export interface Change {
  /** Includes every event emitted so far. */
  readonly state: TeamState;
  /** Who is acting: a member, the user or Muster. It comes from how the call arrived, never from an argument. */
  readonly by: string;
  emit(event: TeamEvent): void;
}

export type Decision<T> = (change: Change) => T;
