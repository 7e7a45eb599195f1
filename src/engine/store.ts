// The teams of one workspace on disk: a folder each, holding its journal.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { claimJournal, createJournal, type Journal } from '../journal/claim';
import type { TornTail } from '../journal/endings';
import { isLeased } from '../journal/lease';
import { readJournal, type Accept } from '../journal/reader';
import { copyIntactRecords } from '../journal/repair';
import { commit, type Commit } from '../team/events';
import { applyEvent } from '../team/fold';
import { messageOf } from '../team/refusal';
import { emptyTeam, type TeamState } from '../team/state';
import type { Restriction } from './access';
import type { Environment } from './environment';

/** An empty file that saves reading an archived team at every start. The journal is the truth. */
const ARCHIVED = 'archived';

export interface Opened {
  state: TeamState;
  access: Journal | Restriction;
  torn?: TornTail;
}

export function applyCommit(state: TeamState, stamped: Commit): void {
  for (const event of stamped.events) applyEvent(state, event, stamped);
}

const foldInto =
  (state: TeamState): Accept =>
  (stored) =>
    applyCommit(state, commit.parse(stored));

export class TeamStore {
  constructor(
    readonly root: string,
    private readonly env: Pick<Environment, 'disk' | 'now'>,
  ) {}

  /** Ids sort by age. */
  newId(): string {
    const time = new Date(this.env.now()).toISOString().replace(/[-:.Z]/g, '');
    return `${time}-${randomBytes(2).toString('hex')}`;
  }

  async list(): Promise<{ id: string; archived: boolean }[]> {
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    const entries = await readdir(this.root, { withFileTypes: true });
    return entries
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => ({ id: name, archived: existsSync(join(this.folderOf(name), ARCHIVED)) }));
  }

  /** Opens a team as its owner where that is possible, and otherwise for reading. Never throws. */
  async claim(id: string, force: boolean): Promise<Opened> {
    const state = emptyTeam(id);
    try {
      const claim = await claimJournal(this.folderOf(id), { disk: this.env.disk, accept: foldInto(state), force });
      if (claim.kind === 'held') return await this.read(id, { kind: 'elsewhere' });
      if (claim.kind !== 'owned') return { state, access: claim };
      return { state, access: claim.journal, torn: claim.ending.kind === 'torn' ? claim.ending : undefined };
    } catch (error) {
      return this.read(id, { kind: 'failed', cause: messageOf(error) });
    }
  }

  /** Never throws. Damage or a newer format takes the place of `restriction`. */
  async read(id: string, restriction: Restriction): Promise<Opened> {
    const state = emptyTeam(id);
    try {
      const ending = await readJournal(this.folderOf(id), foldInto(state));
      return { state, access: ending.kind === 'damaged' || ending.kind === 'newer' ? ending : restriction };
    } catch (error) {
      return { state, access: { kind: 'failed', cause: messageOf(error) } };
    }
  }

  /** A journal that reaches the disk only with its first record after `founding`, so that a refused call leaves no team. */
  draft(id: string, founding: Commit): Journal {
    let created: Promise<Journal> | undefined;
    let journal: Journal | undefined;
    const waiting: unknown[] = [founding];
    let onTakenOver: () => void;
    const create = async (): Promise<Journal> => {
      journal = await createJournal(this.folderOf(id), this.env.disk);
      for (const record of waiting) journal.append(record);
      void journal.takenOver.then(onTakenOver);
      return journal;
    };
    return {
      takenOver: new Promise((resolve) => (onTakenOver = resolve)),
      append(record) {
        if (journal) journal.append(record);
        else waiting.push(record);
        created ??= create();
      },
      synced: async () => (await created)?.synced(),
      close: async () => (await created?.catch(() => undefined))?.close(),
    };
  }

  isLeased(id: string): Promise<boolean> {
    return isLeased(this.folderOf(id));
  }

  markArchived(id: string): Promise<void> {
    return writeFile(join(this.folderOf(id), ARCHIVED), '', { mode: 0o600 });
  }

  /** Gives the id of a new team that holds all that comes before the damage. */
  async repair(id: string): Promise<string> {
    const copy = this.newId();
    await copyIntactRecords(this.folderOf(id), this.folderOf(copy), this.env.disk, foldInto(emptyTeam(copy)));
    return copy;
  }

  delete(id: string): Promise<void> {
    return rm(this.folderOf(id), { recursive: true, force: true });
  }

  private folderOf(id: string): string {
    return join(this.root, id);
  }
}
