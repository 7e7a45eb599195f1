import type { TeamEvent } from './events';
import type { TeamState } from './state';

/** One commit in the making. A rule checks everything first and emits afterwards, so that a refusal changes nothing. */
export interface Change {
  /** Includes every event emitted so far. */
  readonly state: TeamState;
  /** Who is acting: a member, the user or Muster. It comes from the channel, never from an argument. */
  readonly by: string;
  emit(event: TeamEvent): void;
}

export type Decision<T> = (change: Change) => T;
