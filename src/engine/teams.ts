import type { TornTail } from '../journal/endings';
import type { Commit, Origin, TeamEvent } from '../team/events';
import { LEAD, MUSTER, OUTSIDE } from '../team/names';
import { Refusal } from '../team/refusal';
import { emptyTeam } from '../team/state';
import { explain, refusalFor } from './access';
import { Emitter } from './emitter';
import type { Environment } from './environment';
import { applyCommit, type Opened, type TeamStore } from './store';
import { supervise } from './supervisor';
import { Team } from './team';

const LEASE_WATCH_MS = 1000;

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

/**
 * The teams of this workspace. A `Team` object stands for one opening: when a team is taken over or reopened,
 * a new object takes its place, so hold on to ids.
 */
export class Teams {
  private readonly teams = new Map<string, Team>();
  private readonly drafted = new Set<string>();
  private readonly reopening = new Map<string, Promise<Team>>();
  private readonly changes: Emitter<TeamChange>;
  private readonly tears: Emitter<{ team: Team; torn: TornTail }>;
  private isClosed = false;

  constructor(
    private readonly store: TeamStore,
    readonly env: Environment,
    private readonly selection: Selection,
  ) {
    const logError = (error: unknown): void => env.log.error(String(error));
    this.changes = new Emitter(logError);
    this.tears = new Emitter(logError);
  }

  get onChange(): Emitter<TeamChange>['on'] {
    return this.changes.on;
  }

  /** Fires when a team opens with a write that a crash cut short. */
  get onTornTail(): Emitter<{ team: Team; torn: TornTail }>['on'] {
    return this.tears.on;
  }

  /** Opens every stored team that is not open yet. Archived ones are read only if asked for. */
  async load({ archived = false } = {}): Promise<void> {
    const stored = (await this.store.list()).filter(
      (entry) => !this.teams.has(entry.id) && !this.drafted.has(entry.id),
    );
    await Promise.all(
      stored.map(async (entry) => {
        if (!entry.archived) await this.reopen(entry.id);
        else if (archived || entry.id === this.selection.get()) {
          await this.adopt(await this.store.read(entry.id, { kind: 'archived' }));
        }
      }),
    );
  }

  /** Newest first. */
  all(): Team[] {
    return [...this.teams.values()].sort((a, b) => (a.id < b.id ? 1 : -1));
  }

  get(id: string): Team | undefined {
    return this.teams.get(id);
  }

  /** By id, archived teams too. */
  async find(id: string): Promise<Team> {
    if (!this.teams.has(id)) await this.load({ archived: true });
    const team = this.teams.get(id);
    if (team) return team;
    const ids = this.all().map((other) => other.id);
    throw new Refusal('NO_TEAM', `There is no team with the id "${id}". The ids are: ${ids.join(', ') || 'none'}.`);
  }

  /** The teams that can still work, here or in another window. Newest first. */
  live(): Team[] {
    return this.all().filter(({ barrier }) => !barrier || barrier.kind === 'elsewhere' || barrier.kind === 'failed');
  }

  /** The team on display: the user's pick, which may be archived, or else the newest live one. */
  get selected(): Team | undefined {
    return this.teams.get(this.selection.get() ?? '') ?? this.live()[0];
  }

  /** The team that a call without a team is for. */
  get current(): Team | undefined {
    const live = this.live();
    return live.find((team) => team === this.selected) ?? live[0];
  }

  select(team: Team): void {
    this.selection.set(team.id);
    this.changes.fire({ team });
  }

  /** A team with an outside lead and a provisional name. It is stored, listed and selected with its first commit. */
  draft(name: string, origin: Origin): Team {
    const state = emptyTeam(this.store.newId());
    const events: TeamEvent[] = [
      { type: 'team-created', name, origin },
      { type: 'member-added', profile: { name: LEAD, host: OUTSIDE } },
    ];
    const founding: Commit = { at: this.env.now(), by: MUSTER, events };
    applyCommit(state, founding);
    const team = new Team(state, this.env, this.store.draft(state.id, founding));
    this.drafted.add(team.id);
    const first = team.onCommit(() => {
      first.dispose();
      this.selection.set(undefined);
      this.list(team);
    });
    this.watch(team);
    supervise(team).catch(team.logError);
    return team;
  }

  /** Claims a team again, as after a full disk. With `force`, also from a window that is alive. */
  reopen(id: string, { force = false } = {}): Promise<Team> {
    const open = this.teams.get(id);
    if (open && !open.restriction && !open.closed.aborted) return Promise.resolve(open);
    const earlier = this.reopening.get(id);
    if (earlier) return force ? earlier.then(() => this.reopen(id, { force })) : earlier;
    const attempt = this.store
      .claim(id, force)
      .then((opened) => this.adopt(opened))
      .finally(() => this.reopening.delete(id));
    this.reopening.set(id, attempt);
    return attempt;
  }

  /** The damaged original stays as it is, among the archived teams. */
  async repair(team: Team): Promise<Team> {
    const copy = await this.reopen(await this.store.repair(team.id));
    await this.store.markArchived(team.id);
    this.drop(team);
    this.select(copy);
    return copy;
  }

  async delete(team: Team): Promise<void> {
    if (team.restriction?.kind === 'elsewhere') throw refusalFor(team.restriction);
    await team.close();
    await this.store.delete(team.id);
    this.drop(team);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.all().map((team) => team.close()));
  }

  private async adopt({ state, access, torn }: Opened): Promise<Team> {
    const team = new Team(state, this.env, access);
    const { restriction } = team;
    await this.teams.get(team.id)?.close();
    // A crash or a full disk can leave a journal with no record. Nothing in it was ever acknowledged.
    if (this.isClosed || (state.roster.length === 0 && (!restriction || restriction.kind === 'elsewhere'))) {
      await team.close();
      this.drop(team);
      return team;
    }
    this.watch(team);
    if (!restriction) await supervise(team).catch(team.logError);
    this.list(team);
    if (restriction && restriction.kind !== 'archived') this.env.log.warn(`${state.name}: ${explain(restriction)}`);
    if (restriction?.kind === 'elsewhere') this.awaitLease(team).catch(team.logError);
    else if (state.archived && !restriction) await this.shelve(team);
    if (torn) this.tears.fire({ team, torn });
    return team;
  }

  private watch(team: Team): void {
    team.onCommit((events) => {
      if (events.some(({ type }) => type === 'team-archived')) this.shelve(team).catch(team.logError);
      if (this.teams.get(team.id) === team) this.changes.fire({ team, events });
    });
    team.onLoss((restriction) => {
      if (!this.teams.has(team.id)) return;
      // The state in memory may hold events that never reached the disk.
      void this.store.read(team.id, restriction).then((opened) => this.adopt(opened));
    });
  }

  /** An archived team needs no lease. */
  private async shelve(team: Team): Promise<void> {
    if (this.selection.get() === team.id) this.selection.set(undefined);
    await team.retire();
    await this.store.markArchived(team.id);
  }

  /** Takes the team over by itself once its owner has gone. */
  private async awaitLease(team: Team): Promise<void> {
    do await this.env.sleep(LEASE_WATCH_MS, team.closed);
    while (await this.store.isLeased(team.id));
    await this.reopen(team.id);
  }

  private list(team: Team): void {
    this.teams.set(team.id, team);
    this.drafted.delete(team.id);
    this.changes.fire({ team });
  }

  private drop(team: Team): void {
    if (this.teams.delete(team.id)) this.changes.fire({ team });
  }
}
