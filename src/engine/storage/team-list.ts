import type { TeamEvent } from '../../team/model/events';
import { Refusal } from '../../team/model/refusal';
import { Emitter } from '../emitter';
import type { Team } from '../team';

export interface TeamChange {
  team: Team;
  /** What was committed. Without events, the team was opened, closed, selected or deleted. */
  events?: TeamEvent[];
}

/** Remembers the user's pick across restarts. */
export interface Selection {
  get(): string | undefined;
  set(id: string | undefined): void;
}

/** The teams that this window shows, and which of them is selected. `Teams` opens and closes them. */
export class TeamList {
  private readonly teams = new Map<string, Team>();
  protected readonly changes: Emitter<TeamChange>;

  constructor(
    protected readonly selection: Selection,
    logError: (error: unknown) => void,
  ) {
    this.changes = new Emitter(logError);
  }

  get onChange(): Emitter<TeamChange>['on'] {
    return this.changes.on;
  }

  /** Newest first. */
  all(): Team[] {
    return [...this.teams.values()].sort((a, b) => (a.id < b.id ? 1 : -1));
  }

  get(id: string): Team | undefined {
    return this.teams.get(id);
  }

  /** The teams that can still work, here or in another window. Newest first. */
  live(): Team[] {
    return this.all().filter(
      ({ whyReadOnly }) => !whyReadOnly || ['elsewhere', 'unclaimed', 'failed'].includes(whyReadOnly.kind),
    );
  }

  /** The team on display: the user's pick, which may be archived, or else the newest live one. */
  get selected(): Team | undefined {
    return this.teams.get(this.selection.get() ?? '') ?? this.newestLive();
  }

  /** The team that a call uses if it names none. */
  get current(): Team | undefined {
    return this.live().find((team) => team === this.selected) ?? this.newestLive();
  }

  /**
   * The team that a goal goes to. There is none while an archived team is selected, because a goal typed there is not
   * meant for another existing team.
   */
  get forGoal(): Team | undefined {
    return this.selected?.state.archived ? undefined : this.current;
  }

  /** `name`, with a number if a listed team has it already. */
  freeName(name: string): string {
    const taken = new Set(this.all().map(({ state }) => state.name));
    let free = name;
    for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
    return free;
  }

  select(team: Team): void {
    this.selection.set(team.id);
    this.changes.fire({ team });
  }

  protected listed(id: string): Team {
    const team = this.teams.get(id);
    if (team) return team;
    const ids = this.all().map((other) => other.id);
    throw new Refusal('NO_TEAM', `There is no team with the id "${id}". The ids are: ${ids.join(', ') || 'none'}.`);
  }

  protected list(team: Team): void {
    this.teams.set(team.id, team);
    this.changes.fire({ team });
  }

  protected async drop(id: string): Promise<void> {
    const team = this.teams.get(id);
    if (!team) return;
    this.teams.delete(id);
    await team.close();
    this.changes.fire({ team });
  }

  /** Prefers a readable team, so that an unreadable journal does not hide the others. */
  private newestLive(): Team | undefined {
    const live = this.live();
    return live.find(({ state }) => state.roster.length > 0) ?? live[0];
  }
}
