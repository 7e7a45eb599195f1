// The port for the places where a member runs. The engine knows nothing else about them.
import type { Profile } from '../team/events';
import type { Member } from '../team/state';
import type { Team } from './team';

export interface Host {
  /** Settles the model and what can be applied, before the member is stored. Throws a `Refusal` if it cannot run here. */
  admit(profile: Profile): Promise<Profile>;
  /** Starts a member, or resumes it from the team's state. The session reports its status through `team.showActivity`. */
  start(team: Team, member: Member): Session;
}

export interface Session {
  /** The member is in a turn and may have new mail. Called often, so it must be cheap when there is nothing to do. */
  deliver(): void;
  /** Its turn was ended from outside, or the team has closed: drop the work at once. */
  interrupt(): void;
  /** Finishes what must not be cut short, starts nothing more, and resolves when the member has come to rest. */
  stop(): Promise<void>;
}
