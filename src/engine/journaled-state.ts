import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import type { Journal } from '../journal/claim';
import { Fenced } from '../journal/writer';
import { applyEvent } from '../team/fold';
import type { Change, Decision } from '../team/model/change';
import type { Commit, TeamEvent } from '../team/model/events';
import { messageOf, Refusal } from '../team/model/refusal';
import type { TeamState } from '../team/model/state';
import { settle } from '../team/settle';
import { Emitter, type Disposable } from './emitter';
import { diagnose } from './failures';
import { cancelled, type LiveState } from './live-state';
import type { Environment } from './ports/environment';
import { refusalFor, type Restriction } from './storage/access';

/** Access to an archived team's journal, which no process normally holds. */
export interface Archive {
  /** Until `putBack`, the team is opened at every start like a live one, which finishes what a crash has cut short. */
  takeOut(): Promise<{ state: TeamState; access: Journal | Restriction }>;
  putBack(): Promise<void>;
}

/** A team's state and the journal behind it. With a restriction in place of the journal, it can only be read. */
export class JournaledState implements LiveState {
  restriction?: Restriction;
  private journal?: Journal;
  private readonly journalUses = new PQueue({ concurrency: 1 });
  private released?: Promise<void>;
  private readonly closing = new AbortController();
  private readonly commits: Emitter<TeamEvent[]>;
  private readonly losses: Emitter<Restriction>;

  constructor(
    readonly state: TeamState,
    private readonly ports: Pick<Environment, 'now' | 'log'>,
    access: Journal | Restriction,
    private readonly archive: Archive,
  ) {
    setMaxListeners(0, this.closed);
    this.commits = new Emitter(this.logError);
    this.losses = new Emitter(this.logError);
    if ('kind' in access) this.restriction = access;
    else this.hold(access);
  }

  get id(): string {
    return this.state.id;
  }

  get closed(): AbortSignal {
    return this.closing.signal;
  }

  get whyReadOnly(): Restriction | undefined {
    return this.restriction ?? (this.state.archived ? { kind: 'archived' } : undefined);
  }

  async commit<T>(by: string, decide: Decision<T>): Promise<T> {
    const { state, journal, restriction } = this;
    this.closed.throwIfAborted();
    if (restriction?.kind === 'failed') throw refusalFor(restriction);
    const events: TeamEvent[] = [];
    const record: Commit = { at: this.ports.now(), by, events };
    const change: Change = {
      state,
      by,
      emit(event) {
        if (restriction) throw refusalFor(restriction);
        applyEvent(state, event, record);
        events.push(event);
      },
    };
    try {
      return decide(change);
    } finally {
      if (events.length > 0) {
        try {
          settle(change);
        } finally {
          journal?.append(record);
        }
      }
      await journal?.synced().catch((error: unknown) => this.fail(error));
      if (events.length > 0 && !this.closed.aborted) this.commits.fire(events);
    }
  }

  /** Takes in a commit that the process which runs the team has made. */
  replay(commit: Commit): void {
    this.closed.throwIfAborted();
    for (const event of commit.events) applyEvent(this.state, event, commit);
    this.commits.fire(commit.events);
  }

  until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    const signals = signal ? [this.closed, signal] : [this.closed];
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const aborted = signals.find((one) => one.aborted);
        if (!aborted && !condition()) return;
        subscription.dispose();
        for (const one of signals) one.removeEventListener('abort', check);
        if (!aborted) resolve();
        else reject(aborted.reason instanceof Refusal ? aborted.reason : cancelled());
      };
      const subscription = this.onCommit(check);
      for (const one of signals) one.addEventListener('abort', check);
      check();
    });
  }

  onCommit(listener: (events: TeamEvent[]) => void): Disposable {
    return this.commits.on(listener);
  }

  /** Fires once if the journal fails or another window takes over. The team has closed by then. */
  onLoss(listener: (restriction: Restriction) => void): Disposable {
    return this.losses.on(listener);
  }

  readonly logError = (error: unknown): void => {
    if (!this.closed.aborted) this.ports.log.error(error instanceof Error ? error : String(error));
  };

  /**
   * Runs `work`, which commits, while holding the journal. An archived team's journal is claimed just for that time.
   */
  withJournal<T>(work: () => Promise<T>): Promise<T> {
    return this.journalUses.add(async () => {
      this.closed.throwIfAborted();
      if (!this.restriction) return work();
      if (this.restriction.kind !== 'archived') throw refusalFor(this.restriction);
      const { state, access } = await this.archive.takeOut();
      if ('kind' in access) throw refusalFor(access);
      // Another window may have added to the journal since this one read it.
      Object.assign(this.state, state);
      this.hold(access);
      try {
        this.closed.throwIfAborted();
        return await work();
      } finally {
        await this.putBack();
      }
    });
  }

  /** Gives up the journal of an archived team, which can still be read. */
  retire(): Promise<void> {
    return this.journalUses.add(() => this.putBack());
  }

  /** Resolves once the journal and its lease are released, even if another caller started that. Never rejects. */
  async close(reason = new Refusal('CANCELLED', 'The team has closed in this window.')): Promise<void> {
    this.closing.abort(reason);
    await this.release();
  }

  private hold(journal: Journal): void {
    this.journal = journal;
    this.restriction = this.released = undefined;
    void journal.takenOver.then(() => this.lose({ kind: 'elsewhere' }));
  }

  /**
   * Marks the team as archived before releasing the lease, so that a window waiting for the lease does not claim it.
   */
  private async putBack(): Promise<void> {
    if (!this.closed.aborted) {
      if (!this.state.result?.applying) await this.archive.putBack().catch(this.logError);
      this.restriction ??= { kind: 'archived' };
    }
    await this.release();
  }

  /** All that was acknowledged is synced already, so a file that fails to close loses nothing. */
  private async release(): Promise<void> {
    await (this.released ??= this.journal?.close().catch((error: unknown) => this.ports.log.warn(messageOf(error))));
  }

  private fail(error: unknown): never {
    const failed: Restriction = { kind: 'failed', ...diagnose(error, this.ports.log) };
    this.lose(error instanceof Fenced ? { kind: 'elsewhere' } : failed);
    throw error instanceof Fenced
      ? new Refusal(
          'STORAGE',
          'Another window took the team over during this call. Check in that window whether the call took effect.',
        )
      : refusalFor(failed);
  }

  private lose(restriction: Restriction): void {
    if (this.closed.aborted) return;
    this.restriction = restriction;
    void this.close(refusalFor(restriction)).then(() => this.losses.fire(restriction));
  }
}
