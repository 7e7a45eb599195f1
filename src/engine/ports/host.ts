// The port for the places where a member runs. The engine knows nothing else about them.
import type { Profile, Thinking } from '../../team/model/events';
import { Refusal } from '../../team/model/refusal';
import type { Member } from '../../team/model/state';
import { Emitter, type Disposable } from '../emitter';
import type { AgentDriver } from './agent';
import type { TeamForMembers } from './team-for-members';

export interface Host extends Pick<AgentDriver, 'title' | 'isInstalled' | 'check'> {
  /** Whether its members have a session as soon as they are spawned, and not only from their first turn. */
  isResident: boolean;
  /**
   * Resolves the model and the options that apply, before the member is stored. Throws a `Refusal` if the member cannot
   * run here.
   */
  completeProfile(profile: Profile): Promise<Profile>;
  /** Starts a member, or resumes it from the team's state. The session reports its status through `team.activities.show`. */
  start(team: TeamForMembers, member: Member): Session;
  /** What the user can choose for a member on an agent. Either list may be empty. */
  choices?: () => Promise<{ models: string[]; thinkingLevels: Thinking[] }>;
  /** Brings up the member's own interface. Gives false if it has none. */
  reveal?(member: Member): Promise<boolean>;
}

export interface Session {
  /** The member is in a turn and may have new mail. Called often, so it must be cheap when there is nothing to do. */
  deliver(): void;
  /**
   * Its turn was ended from outside, or the team has closed: drop the work at once.
   * Resolves when the member writes no more files with tools of its own.
   */
  interrupt(): Promise<void>;
  /** Finishes what must not be cut short, starts nothing more, and resolves when the member has come to rest. */
  stop(): Promise<void>;
}

/** The hosts by name. Settings and other extensions add some while teams are already running. */
export class Hosts {
  private readonly hosts = new Map<string, Host>();
  private readonly additions: Emitter;

  constructor(onError: (error: unknown) => void) {
    this.additions = new Emitter(onError);
  }

  get(name: string): Host | undefined {
    return this.hosts.get(name);
  }

  all(): [name: string, host: Host][] {
    return [...this.hosts];
  }

  installed(): [name: string, host: Host][] {
    return this.all().filter(([, host]) => host.isInstalled());
  }

  add(name: string, host: Host): Disposable {
    if (this.hosts.has(name)) throw new Refusal('NAME_TAKEN', `There is already a host named ${name}.`);
    this.hosts.set(name, host);
    this.additions.fire();
    return { dispose: () => void this.hosts.delete(name) };
  }

  onAdd(listener: () => void): Disposable {
    return this.additions.on(listener);
  }
}
