import PQueue from 'p-queue';
import { isInRepository } from '../git/repository';
import type { TornTail } from '../journal/endings';
import type { JournalTail } from '../journal/tail';
import { isBusy } from '../team/merging/state';
import type { Origin } from '../team/model/events';
import { messageOf } from '../team/model/refusal';
import { checkRepairable, explain, isFault, refusalFor } from './storage/access';
import { follow } from './storage/follow';
import { Emitter } from './emitter';
import type { Environment } from './ports/environment';
import type { Opened, TeamStore } from './storage/store';
import { supervise, type Recovery } from './supervisor';
import { assembleTeam, type Team } from './team';
import { TeamList, type Selection } from './storage/team-list';

export type { TeamChange } from './storage/team-list';

const DISCOVERY_MS = 1000;
const PROCESS_ENDED = 'The process that ran it ended before the work was done. It is paused until you resume it.';

/**
 * The teams of this workspace. When a team is taken over or reopened, a new `Team` object replaces the old one, so keep
 * ids and not objects.
 */
export class Teams extends TeamList {
  private readonly drafts = new Map<string, Team>();
  /** Steps that replace or remove a team run one at a time, so that a slow step never undoes a later one. */
  private readonly queues = new Map<string, PQueue>();
  private readonly tears: Emitter<{ team: Team; torn: TornTail }>;
  private isClosed = false;
  private discovery?: NodeJS.Timeout;

  constructor(
    private readonly store: TeamStore,
    readonly env: Environment,
    selection: Selection,
  ) {
    const logError = (error: unknown): void => env.log.error(error instanceof Error ? error : String(error));
    super(selection, logError);
    this.tears = new Emitter(logError);
  }

  /** Fires when a team opens with a write that a crash cut short. */
  get onTornTail(): Emitter<{ team: Team; torn: TornTail }>['on'] {
    return this.tears.on;
  }

  /**
   * Opens every stored team that is not open yet. Archived ones are read only if asked for. A window runs those that
   * nobody else does. Any other process only reads them, until `reopen`.
   */
  async load({ archived = false } = {}): Promise<void> {
    const wanted = (await this.store.list()).filter(
      (entry) => !entry.archived || archived || entry.id === this.selection.get(),
    );
    const open = async (id: string): Promise<void> => {
      if (!this.get(id) && !this.drafts.has(id)) await this.open(id);
    };
    await Promise.all(wanted.map(({ id }) => this.inTurn(id, () => open(id))));
  }

  /** From now on, also opens the teams that other processes add. */
  discover(): void {
    if (this.isClosed) return;
    const look = async (): Promise<void> => {
      const { selected } = this;
      await this.load();
      // Keep the team that is working here selected when another process adds a newer one.
      if (selected && this.selected !== selected && !selected.whyReadOnly && isBusy(selected.state)) {
        if (this.selected?.restriction) this.select(selected);
      }
    };
    // Errors are ignored here. The next call that needs the storage reports them.
    const again = (): void => this.discover();
    this.discovery = setTimeout(() => void look().then(again, again), DISCOVERY_MS).unref();
  }

  /** Where a team's journal and private files are. */
  folderOf(id: string): string {
    return this.store.folderOf(id);
  }

  /** Finds a team by its id, even if it is archived. */
  async find(id: string): Promise<Team> {
    if (!this.get(id)) await this.load({ archived: true });
    return this.listed(id);
  }

  /** A team with an outside lead and a provisional name. It is stored and listed with its first commit. */
  draft(name: string, origin: Origin): Team {
    const { isolation } = this.env.settings();
    const byFolder = isInRepository(this.env.workspace.root) ? 'worktree' : 'shared';
    const team = this.teamOf(this.store.draft(name, origin, isolation === 'auto' ? byFolder : isolation));
    this.drafts.set(team.id, team);
    const first = team.onCommit(() => {
      first.dispose();
      if (origin === 'user') this.selection.set(undefined);
      this.drafts.delete(team.id);
      this.list(team);
    });
    this.watch(team);
    supervise(team, this.env).catch(team.logError);
    return team;
  }

  /** Claims a team again, as after a full disk. With `force`, also from a window that is alive. */
  reopen(id: string, { force = false } = {}): Promise<Team> {
    return this.inTurn(id, async () => {
      await this.claim(id, force);
      return this.listed(id);
    });
  }

  /** The damaged original stays as it is, among the archived teams. */
  repair({ id }: Team): Promise<Team> {
    return this.inTurn(id, async () => {
      const team = this.listed(id);
      checkRepairable(team.restriction, team.state);
      await this.checkUnowned(team);
      const copy = await this.reopen(await this.store.repair(id));
      await this.store.markArchived(id);
      await this.drop(id);
      this.select(copy);
      return copy;
    });
  }

  delete({ id }: Team): Promise<void> {
    return this.inTurn(id, async () => {
      const team = this.listed(id);
      const { review } = team.integration;
      const warn = (error: unknown): void => this.env.log.warn(messageOf(error));
      await this.checkUnowned(team);
      // A write that is under way still needs its staged files.
      if (team.state.result?.applying) await review.recover().catch(warn);
      await team.close();
      if (team.state.result) await review.forgetOriginals().catch(warn);
      // Keep a damaged team's commits and worktrees, because its repaired copy uses the same ones.
      if (team.state.result && !isFault(team.restriction)) {
        await team.integration.eraseWorktrees().catch(warn);
        await review.forget().catch(warn);
      }
      await this.store.delete(id);
      await this.drop(id);
    });
  }

  /** Resolves once this window holds no lease. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.discovery);
    // A command that exits because the goal is done or needs the user has just started a hook for that. Let it finish.
    if (this.env.runner !== 'window') await Promise.all(this.all().map((team) => team.integration.hooksFinished()));
    await Promise.all([...this.all(), ...this.drafts.values()].map((team) => team.close()));
    await Promise.all([...this.queues.values()].map((queue) => queue.onIdle()));
  }

  private inTurn<T>(id: string, step: () => Promise<T>): Promise<T> {
    const queue = this.queues.get(id) ?? new PQueue({ concurrency: 1 });
    this.queues.set(id, queue);
    return queue.add(step);
  }

  /** Another window may have claimed a team since this one read it. */
  private async checkUnowned({ id, restriction }: Team): Promise<void> {
    if (restriction && (await this.store.isLeased(id))) throw refusalFor({ kind: 'elsewhere' });
  }

  private async open(id: string): Promise<void> {
    await (this.env.runner === 'window' ? this.claim(id, false) : this.adopt(await this.store.look(id)));
  }

  private async claim(id: string, force: boolean): Promise<void> {
    const open = this.get(id);
    const isRunning = open && !open.restriction && !open.closed.aborted;
    if (this.isClosed || isRunning || open?.restriction?.kind === 'archived') return;
    const from = open?.restriction?.kind === 'elsewhere' ? open.restriction.owner?.runner : undefined;
    const wasWatched = this.env.runner === 'window' && (from === 'background' || from === 'command');
    // A user who takes over a team that they have been watching at work expects it to go on.
    const recovery: Recovery = force ? { resume: 'always' } : { detail: PROCESS_ENDED };
    await this.adopt(await this.store.claim(id, force), wasWatched ? recovery : {});
  }

  private teamOf(opened: Opened): Team {
    const { state } = opened;
    const isFromElsewhere = this.env.runner !== 'window' || this.get(state.id)?.restriction?.kind === 'elsewhere';
    const imageFolder = this.store.imageFolderOf(state.id);
    return assembleTeam(opened, this.store.archiveOf(state.id), this.env, { imageFolder, isFromElsewhere });
  }

  private async adopt(opened: Opened, recovery: Recovery = {}): Promise<void> {
    const { state, torn, tail } = opened;
    const team = this.teamOf(opened);
    const { restriction } = team;
    await this.get(team.id)?.close();
    // A crash or a full disk can leave a journal with no record. Nothing in it was ever acknowledged.
    if (this.isClosed || (state.roster.length === 0 && !isFault(restriction))) {
      await team.close();
      return this.drop(team.id);
    }
    this.watch(team);
    const recovered = restriction ? undefined : supervise(team, this.env, recovery).catch(team.logError);
    this.list(team);
    await recovered;
    if (restriction && isFault(restriction)) this.env.log.warn(`${state.name}: ${explain(restriction)}`);
    if (tail) this.follow(team, tail).catch(team.logError);
    else if (state.archived && !restriction) await this.shelve(team);
    if (torn) this.tears.fire({ team, torn });
  }

  private watch(team: Team): void {
    const { id } = team;
    const ifListed = (step: () => Promise<void>): void =>
      void this.inTurn(id, async () => this.get(id) === team && step()).catch(team.logError);
    team.onCommit((events) => {
      if (events.some(({ type }) => type === 'team-archived')) {
        if (this.selection.get() === id) this.selection.set(undefined);
        if (!team.restriction) ifListed(() => this.shelve(team));
      }
      if (this.get(id) === team) this.changes.fire({ team, events });
    });
    team.onLoss((restriction) => {
      this.drafts.delete(id);
      // The state in memory may hold events that never reached the disk.
      ifListed(async () => this.adopt(await this.store.readAfterLoss(id, restriction)));
    });
  }

  /** An archived team needs no lease. */
  private async shelve(team: Team): Promise<void> {
    await team.integration.cleared;
    await team.retire();
  }

  private async follow(team: Team, tail: JournalTail): Promise<void> {
    await follow(team, tail, this.store, () => this.changes.fire({ team }));
    await this.inTurn(team.id, async () => this.get(team.id) === team && this.open(team.id));
  }
}
