// The teams of one workspace on disk: a folder each, holding its journal.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { claimJournal, type Journal } from '../../journal/claim';
import { draftJournal } from '../../journal/draft';
import type { TornTail } from '../../journal/endings';
import { isLeased } from '../../journal/lease';
import type { Owner } from '../../journal/lines';
import { isBlank, type Accept } from '../../journal/reader';
import { copyIntactRecords } from '../../journal/repair';
import { JournalTail } from '../../journal/tail';
import { applyEvent } from '../../team/fold';
import type { Isolation } from '../../team/merging/events';
import { isBusy } from '../../team/merging/state';
import type { Commit, Origin, TeamEvent } from '../../team/model/events';
import { LEAD, MUSTER, OUTSIDE } from '../../team/model/names';
import { readCommit } from '../../team/model/read-commit';
import { emptyTeam, type TeamState } from '../../team/model/state';
import { outputFolderOf } from '../../workspace/output-files';
import { ignoreMissing } from '../../workspace/workspace';
import { settingsToCarry } from '../carried-settings';
import { asRefusal, diagnose } from '../failures';
import type { Archive } from '../journaled-state';
import type { Environment } from '../ports/environment';
import type { Restriction } from './access';

/**
 * An empty marker file, so that an archived team need not be read at every start. The journal remains authoritative.
 */
const ARCHIVED = 'archived';

/**
 * The records after the damage may describe commands that already ran, so a repaired team waits for the user to resume.
 */
const PAUSED_BY_REPAIR: TeamEvent = {
  type: 'team-paused',
  pause: {
    cause: 'restart',
    detail: 'The team was repaired. It may repeat work that was recorded after the damaged line.',
  },
};

const CLAIM_LOOK_MS = 200;
const CLAIM_WAIT_MS = 2000;

export interface Opened {
  state: TeamState;
  access: Journal | Restriction;
  torn?: TornTail;
  /** For a team that was opened read-only: continues reading where this left off. */
  tail?: JournalTail;
}

function applyCommit(state: TeamState, stamped: Commit): void {
  for (const event of stamped.events) applyEvent(state, event, stamped);
}

const foldInto =
  (state: TeamState): Accept =>
  (stored) =>
    applyCommit(state, readCommit(stored));

export class TeamStore {
  private newestAt = 0;

  /**
   * New teams go into `root`. `otherPlaces` are further folders with teams of the same workspace, since the editor and
   * the `muster` command each have their own.
   */
  constructor(
    readonly root: string,
    private readonly env: Pick<Environment, 'disk' | 'log' | 'now' | 'runner' | 'settings'>,
    private readonly otherPlaces: () => string[] = () => [],
  ) {}

  private get places(): string[] {
    return [...new Set([this.root, ...this.otherPlaces()])];
  }

  private get owner(): Owner {
    return { runner: this.env.runner, pid: process.pid };
  }

  /** Ids sort by age. */
  private newId(): string {
    this.newestAt = Math.max(this.env.now(), this.newestAt + 1);
    const time = new Date(this.newestAt).toISOString().replace(/[-:.Z]/g, '');
    return `${time}-${randomBytes(2).toString('hex')}`;
  }

  async list(): Promise<{ id: string; archived: boolean }[]> {
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    const found = await Promise.all(
      this.places.map(async (place) =>
        ((await readdir(place, { withFileTypes: true }).catch(ignoreMissing)) ?? [])
          .filter((entry) => entry.isDirectory())
          .map(({ name }) => ({ id: name, archived: existsSync(join(place, name, ARCHIVED)) })),
      ),
    );
    return found.flat();
  }

  /** Opens a team as its owner where that is possible, and otherwise for reading. Never throws. */
  async claim(id: string, force: boolean): Promise<Opened> {
    if (this.isArchived(id)) return this.read(id, { kind: 'archived' });
    const state = emptyTeam(id);
    try {
      // Another window may be creating it.
      if (await isBlank(this.folderOf(id))) return await this.read(id, { kind: 'elsewhere' });
      const claim = await claimJournal(this.folderOf(id), {
        disk: this.env.disk,
        accept: foldInto(state),
        force,
        owner: this.owner,
      });
      if (claim.kind === 'held') return await this.read(id, { kind: 'elsewhere' });
      if (claim.kind !== 'owned') return { state, access: claim };
      return { state, access: claim.journal, torn: claim.ending.kind === 'torn' ? claim.ending : undefined };
    } catch (error) {
      return this.read(id, { kind: 'failed', ...diagnose(error, this.env.log) });
    }
  }

  /** Reads a team without claiming it. Never throws. */
  async look(id: string): Promise<Opened> {
    if (this.isArchived(id)) return this.read(id, { kind: 'archived' });
    return this.read(id, { kind: (await this.isLeased(id).catch(() => false)) ? 'elsewhere' : 'unclaimed' });
  }

  /**
   * Reads a team that this process has just lost. It waits briefly for the new owner to record who it is, which that
   * owner does only after reading the journal.
   */
  async readAfterLoss(id: string, restriction: Restriction): Promise<Opened> {
    for (let waited = 0; ; waited += CLAIM_LOOK_MS) {
      const opened = await this.read(id, restriction);
      if (!opened.tail?.isBeingClaimed || waited >= CLAIM_WAIT_MS) return opened;
      await sleep(CLAIM_LOOK_MS);
    }
  }

  /** Never throws. If the journal is damaged or in a newer format, that is returned instead of `restriction`. */
  async read(id: string, restriction: Restriction): Promise<Opened> {
    const state = emptyTeam(id);
    try {
      const tail = new JournalTail(this.folderOf(id));
      const ending = await tail.read(foldInto(state));
      if (ending.kind === 'damaged' || ending.kind === 'newer') return { state, access: ending };
      if (restriction.kind === 'elsewhere') return { state, access: { ...restriction, owner: tail.owner }, tail };
      return { state, access: restriction, tail: restriction.kind === 'unclaimed' ? tail : undefined };
    } catch (error) {
      return { state, access: { kind: 'failed', ...diagnose(error, this.env.log) } };
    }
  }

  /** A new team with an outside lead. It reaches the disk only with its first commit, so a refused call leaves none. */
  draft(name: string, origin: Origin, isolation: Isolation): Opened {
    const state = emptyTeam(this.newId());
    const events: TeamEvent[] = [
      { type: 'team-created', name, origin, isolation },
      { type: 'member-added', profile: { name: LEAD, host: OUTSIDE } },
      { type: 'settings-carried', settings: settingsToCarry(this.env) },
    ];
    const founding: Commit = { at: this.env.now(), by: MUSTER, events };
    applyCommit(state, founding);
    return { state, access: draftJournal(this.folderOf(state.id), this.env.disk, founding, this.owner) };
  }

  isLeased(id: string): Promise<boolean> {
    return isLeased(this.folderOf(id));
  }

  markArchived(id: string): Promise<void> {
    return writeFile(join(this.folderOf(id), ARCHIVED), '', { mode: 0o600 });
  }

  archiveOf(id: string): Archive {
    return {
      takeOut: () => rm(join(this.folderOf(id), ARCHIVED), { force: true }).then(() => this.claim(id, false)),
      putBack: () => this.markArchived(id),
    };
  }

  /** Gives the id of a new team that holds all that comes before the damage. */
  async repair(id: string): Promise<string> {
    const { env } = this;
    const copy = emptyTeam(this.newId());
    const closing = (): Commit[] =>
      isBusy(copy) && !copy.pause ? [{ at: env.now(), by: MUSTER, events: [PAUSED_BY_REPAIR] }] : [];
    try {
      await copyIntactRecords(this.folderOf(id), this.folderOf(copy.id), {
        disk: env.disk,
        accept: foldInto(copy),
        closing,
      });
      await cp(this.imageFolderOf(id), this.imageFolderOf(copy.id), { recursive: true }).catch(ignoreMissing);
    } catch (error) {
      const explain = (cause: string): string =>
        `The copy could not be made (${cause}). Free disk space or fix the cause, then repair again.`;
      throw asRefusal(error, env.log, 'STORAGE', explain);
    }
    return copy.id;
  }

  async delete(id: string): Promise<void> {
    for (const folder of [this.folderOf(id), outputFolderOf(this.env.settings().worktreeFolder, id)])
      await rm(folder, { recursive: true, force: true });
  }

  isArchived(id: string): boolean {
    return existsSync(join(this.folderOf(id), ARCHIVED));
  }

  imageFolderOf(id: string): string {
    return join(this.folderOf(id), 'images');
  }

  folderOf(id: string): string {
    return this.places.map((place) => join(place, id)).find(existsSync) ?? join(this.root, id);
  }
}
