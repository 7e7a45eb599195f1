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
   * Decides at once, in call order, against state that includes unsynced events. The value or the refusal is given
   * only when that state is durable, and then the listeners hear of it.
   */
  commit<T>(by: string, decide: Decision<T>): Promise<T>;
  /** Resolves once `condition` holds. Rejects if `signal` aborts or the team closes first. */
  until(condition: () => boolean, signal?: AbortSignal): Promise<void>;
  /** Fires after each commit is durable. */
  onCommit(listener: (events: TeamEvent[]) => void): Disposable;
  /** For work that nobody awaits. What fails because the team has closed is no fault. */
  readonly logError: (error: unknown) => void;
}

export const cancelled = (): Refusal => new Refusal('CANCELLED', 'The call was cancelled.');
