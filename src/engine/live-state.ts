import type { Decision } from '../team/model/change';
import type { TeamEvent } from '../team/model/events';
import { Refusal } from '../team/model/refusal';
import type { TeamState } from '../team/model/state';
import type { Disposable } from './emitter';
import type { Restriction } from './storage/access';

/** Reading a team's state, committing to it and waiting on it. */
export interface LiveState {
  readonly id: string;
  readonly state: TeamState;
  /** Aborts when this window stops running the team. Its reason is the `Refusal` that later calls get. */
  readonly closed: AbortSignal;
  /** Absent while the team can be changed. */
  readonly whyReadOnly: Restriction | undefined;
  /**
   * Runs `decide` immediately, in call order, on state that includes events not yet synced. The promise settles only
   * once that state is durable, and the listeners are then notified.
   */
  commit<T>(by: string, decide: Decision<T>): Promise<T>;
  /** Resolves once `condition` holds. Rejects if `signal` aborts or the team closes first. */
  until(condition: () => boolean, signal?: AbortSignal): Promise<void>;
  /** Fires after each commit is durable. */
  onCommit(listener: (events: TeamEvent[]) => void): Disposable;
  /** Logs an error from work that nobody awaits. Errors after the team has closed are ignored. */
  readonly logError: (error: unknown) => void;
}

export const cancelled = (): Refusal => new Refusal('CANCELLED', 'The call was cancelled.');
