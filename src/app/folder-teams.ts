import type { Progress } from '../engine/activities';
import { Emitter } from '../engine/emitter';
import { asRefusal } from '../engine/failures';
import type { Environment } from '../engine/ports/environment';
import { checkWritable } from '../engine/storage/access';
import { TeamStore } from '../engine/storage/store';
import type { Team } from '../engine/team';
import { Teams, type TeamChange } from '../engine/teams';
import type { TornTail } from '../journal/endings';
import { Refusal } from '../team/model/refusal';
import { selectedTeam, type Memory } from './memory';
import type { SharedStorage } from './shared-storage';

/** The folder's teams, which are opened on first use. Listeners can be added before that. */
export class FolderTeams {
  /** Set once the stored teams are being opened. */
  teams?: Teams;
  /** The folder in which this process stores the teams that it starts. It is set at the same time as `teams`. */
  storage?: string;
  private opening?: Promise<Teams>;
  private readonly watched = new WeakSet<Team>();
  protected readonly logError = (error: unknown): void =>
    this.env.log.error(error instanceof Error ? error : String(error));
  private readonly changes = new Emitter<TeamChange>(this.logError);
  private readonly progress = new Emitter<Progress & { team: Team }>(this.logError);
  private readonly tears = new Emitter<{ team: Team; torn: TornTail }>(this.logError);

  readonly onChange = this.changes.on;
  readonly onProgress = this.progress.on;
  readonly onTornTail = this.tears.on;

  constructor(
    readonly env: Environment,
    readonly memory: Memory,
    private readonly locate: () => Promise<string>,
    readonly shared: SharedStorage | undefined,
  ) {}

  /** The teams, once the stored ones are open. After a failure the next call tries again. */
  readonly open = (): Promise<Teams> => {
    this.opening ??= this.load().catch((error: unknown) => {
      this.opening = undefined;
      const explain = (cause: string): string =>
        `Muster cannot open its storage: ${cause}. Fix the cause and try again.`;
      throw asRefusal(error, this.env.log, 'STORAGE', explain);
    });
    return this.opening;
  };

  /** The team with that id, or else the current one. */
  async team(id?: string): Promise<Team> {
    const teams = await this.open();
    const team = id === undefined ? teams.current : await teams.find(id);
    if (team) return team;
    throw new Refusal('NO_TEAM', 'No team is running. Type @team and a goal in Chat, or run "Muster: Start Team".');
  }

  /** Like `team`, but refuses a team that this process cannot change. */
  async writable(id?: string): Promise<Team> {
    const team = await this.team(id);
    checkWritable(team);
    return team;
  }

  /** Returns the team with that id, or else the selected one. It may be archived, so use it only for reading. */
  async shown(id?: string): Promise<Team> {
    return this.team(id ?? (await this.open()).selected?.id);
  }

  /** The open teams that this process can change. */
  allWritable(): Team[] {
    return this.teams?.all().filter(({ whyReadOnly }) => !whyReadOnly) ?? [];
  }

  private async load(): Promise<Teams> {
    this.storage = await this.locate();
    await this.shared?.addTeamPlace(this.storage);
    const store = new TeamStore(this.storage, this.env, () => this.shared?.teamPlaces() ?? []);
    const teams = new Teams(store, this.env, {
      get: () => selectedTeam.get(this.memory),
      set: (id) => void selectedTeam.set(this.memory, id).then(undefined, this.logError),
    });
    this.teams = teams;
    teams.onTornTail((tear) => this.tears.fire(tear));
    teams.onChange((change) => {
      const { team } = change;
      if (!this.watched.has(team)) team.onProgress((progress) => this.progress.fire({ ...progress, team }));
      this.watched.add(team);
      this.changes.fire(change);
    });
    // A background process opens the one team that it was given.
    if (this.env.runner === 'background') return teams;
    await teams.load();
    if (this.shared) teams.discover();
    return teams;
  }
}
