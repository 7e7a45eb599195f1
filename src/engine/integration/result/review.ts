// What the user can do with a team's result.
import {
  authorOfLine,
  carry,
  changesIn,
  commit,
  contentOf,
  lastAuthorOf,
  unifiedDiff,
  type FileChange,
} from '../../../git/commits';
import { movedLine } from '../../../git/moved-line';
import { branchesOf, branchNameFor, createBranch, currentBranch, forget, keep, slug } from '../../../git/refs';
import { headOf } from '../../../git/repository';
import { shownContentOf } from '../../../git/shown-content';
import type { Application, Patch } from '../../../team/merging/events';
import { isSameChange, lastWhollyApplied, type TeamResult } from '../../../team/merging/result';
import { isBusy, isFailure } from '../../../team/merging/state';
import { ACCEPTED } from '../../../team/merging/verdicts';
import { USER } from '../../../team/model/names';
import { Refusal } from '../../../team/model/refusal';
import { openGoal, taskOf, type Task } from '../../../team/model/state';
import { apply } from './apply';
import { ApplyFolders } from './apply-folders';
import type { PartChecks } from './part-checks';
import { withPowers } from './powerful-files';
import { takenUpTo, type ResultKeeper } from './result-keeper';
import type { RepositoryContext } from '../repository-context';

const GIVEN_UP = 'The goal was not met. Its change failed the check, and the user discarded it.';

export interface Diff extends Patch {
  /** The top of the repository. */
  folder: string;
  changes: FileChange[];
}

/** More work has been merged since the user saw the change. */
export class LaterChange extends Refusal {
  static override readonly className = 'LaterChange';

  constructor(team: string) {
    super('BLOCKED', `Nothing was changed. The change of "${team}" is no longer the one that you saw.`);
  }
}

export class Review {
  constructor(
    private readonly context: RepositoryContext,
    private readonly keeper: ResultKeeper,
    private readonly parts: PartChecks,
  ) {}

  requireResult(): TeamResult {
    const { name, isolation, result } = this.context.state;
    if (result) return result;
    const why =
      isolation === 'shared' ? 'works in your own folder. Source Control shows its changes' : 'has changed no file';
    throw new Refusal('NOT_FOUND', `${name} ${why}.`);
  }

  /** The patch of one task, or else of everything not yet applied. If all is applied, the patch of the last Apply. */
  async patch(task?: Task): Promise<Patch> {
    const { base, tip, files, undo } = this.requireResult();
    return task ? this.patchOf(task) : { from: files === 0 && undo ? undo.base : base, to: tip };
  }

  /** The files of `patch`, or only the `chosen` ones. */
  async diff(task?: Task, chosen?: string[]): Promise<Diff> {
    const { from, to } = await this.patch(task);
    const { git } = await this.context.repository();
    const all = await changesIn(git, { from, to }, { renames: true });
    const changes = chosen ? (await import('./parts.lazy')).chosenAmong(all, chosen) : all;
    return { from, to, folder: git.folder, changes: await withPowers(git, changes) };
  }

  async diffText(task: Task): Promise<string> {
    return unifiedDiff((await this.context.repository()).git, await this.patchOf(task));
  }

  async contentOf(revision: string, path: string): Promise<Buffer> {
    return contentOf((await this.context.repository()).git, revision, path);
  }

  /** As `contentOf`, but a file that is binary, large or a submodule is described in one line. */
  async shownContentOf(revision: string, path: string): Promise<Buffer> {
    return shownContentOf((await this.context.repository()).git, revision, path);
  }

  /** Empty for a file that the revision does not have, as when later work has removed it. */
  async contentIfThere(revision: string, path: string, isInDiff = false): Promise<Buffer> {
    const { git } = await this.context.repository();
    const entry = await git.line(['ls-tree', '--full-tree', revision, '--', path]);
    if (!/^\d+ (blob|commit) /.test(entry)) return Buffer.alloc(0);
    return isInDiff ? this.shownContentOf(revision, path) : this.contentOf(revision, path);
  }

  async movedLine(patch: Patch, path: string, line: number): Promise<number> {
    return movedLine((await this.context.repository()).git, patch, path, line);
  }

  /** The task that wrote a line of the result, or else the last that changed its file. */
  async taskAt(revision: string, path: string, line: number | undefined): Promise<Task> {
    const { state } = this.context;
    const { git } = await this.context.repository();
    const { merges, former } = this.requireResult();
    // What the user sees may have lines that git does not, as with a submodule or a filter.
    const author = line && (await authorOfLine(git, revision, path, line).catch(() => undefined));
    const known = [...merges, ...[...state.tasks.values()].flatMap((task) => task.merges)];
    for (const id of [author, await lastAuthorOf(git, revision, path)]) {
      const merge = id && (known.find(({ to }) => to === id) ?? former.get(id));
      if (merge) return taskOf(state, merge.task);
    }
    throw new Refusal('NOT_FOUND', `No task of ${state.name} has changed ${path}. Open the change again.`);
  }

  /** The branch that the team started from and the one that the user is on, if those differ. */
  async branchSwitch(): Promise<{ from: string; to: string } | undefined> {
    const from = this.requireResult().branch;
    const to = await currentBranch((await this.context.repository()).git);
    return from === undefined || from === to ? undefined : { from, to };
  }

  /**
   * Applies the change and returns the number of files written. `seen` is the tip that the user looked at, and the call
   * is refused if more has been merged since. With `chosen`, only those files are applied, and the others remain for
   * later.
   */
  apply(seen?: string, chosen?: string[]): Promise<number> {
    return this.recording(async () => {
      const result = this.unapplied();
      if (seen !== undefined && !isSameChange(result, seen)) throw new LaterChange(this.context.state.name);
      const { git } = await this.context.repository();
      const files = { from: await takenUpTo(git, result, await headOf(git)), to: result.tip };
      const part = chosen && (await this.partOf(result, files, chosen));
      return apply(this.context, part ?? { files, base: result.tip, isUndo: false });
    });
  }

  /** Finishes or rolls back an Apply or Undo that was interrupted in the previous owner. */
  recover(): Promise<void> {
    return this.recording(() => Promise.resolve());
  }

  undoApply(): Promise<number> {
    return this.recording(async () => {
      const { undo } = this.requireResult();
      const { git } = await this.context.repository();
      if (undo) return apply(this.context, { ...undo, head: await headOf(git) });
      throw new Refusal(
        'NOT_FOUND',
        'There is no Apply to undo. You can undo an Apply only until the team takes a new snapshot of your files.',
      );
    });
  }

  /** Rebuilds the change on the user's newer edits now. Work that conflicts with them becomes a task. */
  catchUp(): Promise<void> {
    this.unapplied();
    return this.keeper.refresh({ force: true });
  }

  discard(): Promise<void> {
    const { team } = this.context;
    return this.keeper.exclusively(() =>
      team.commit(USER, (change) => {
        this.unapplied();
        if (isBusy(change.state)) {
          throw new Refusal('BLOCKED', 'The team is still working on this change. Let it finish, or shut it down.');
        }
        const givesUp = openGoal(change.state) && isFailure(change.state.finalCheck.verdict);
        change.emit({ type: 'result-discarded' });
        if (givesUp) change.emit({ type: 'goal-finished', report: GIVEN_UP, isGivenUp: true });
      }),
    );
  }

  async suggestBranch(): Promise<string> {
    this.tipToBranch();
    return branchNameFor((await this.context.repository()).git, `muster/${slug(this.context.state.name)}`);
  }

  async createBranch(name: string): Promise<void> {
    const { team } = this.context;
    const tip = this.tipToBranch();
    await createBranch((await this.context.repository()).git, name, tip);
    const record = (): Promise<void> =>
      team.commit(USER, (change) => change.emit({ type: 'result-branched', name, tip }));
    if (!team.restriction || team.restriction.kind === 'archived') await team.withJournal(record);
  }

  /** The team's branches: those that Create Branch made, and those named after the team, such as its saved work. */
  async branches(): Promise<string[]> {
    const { name, result } = this.context.state;
    if (!result) return [];
    const named = new RegExp(`^muster[/-]${slug(name)}(-|$)`);
    const branches = await branchesOf((await this.context.repository()).git);
    return branches.filter((branch) => named.test(branch) || result.branches.some((made) => made.name === branch));
  }

  /** Removes the files that the last Apply displaced. */
  async forgetOriginals(): Promise<void> {
    await (await ApplyFolders.of((await this.context.repository()).git, this.context.state.id)).removeAll();
  }

  /** Lets git collect the team's commits, except for those on a branch. */
  async forget(): Promise<void> {
    await forget((await this.context.repository()).git, this.context.state.id);
  }

  /** Refuses if there is nothing to apply. */
  unapplied(): TeamResult {
    const result = this.requireResult();
    if (result.files > 0) return result;
    throw new Refusal('NOT_FOUND', `${this.context.state.name} has no change left to apply.`);
  }

  /** Runs a step that changes the result. This is allowed for an archived team too. */
  private recording<T>(step: () => Promise<T>): Promise<T> {
    return this.context.team.withJournal(() => this.keeper.exclusively(step));
  }

  /** `whole` is the part of the change that the user does not have yet. Returns `undefined` if every file is chosen. */
  private async partOf(result: TeamResult, whole: Patch, chosen: string[]): Promise<Application | undefined> {
    const { makePart, treeOfPart } = await import('./parts.lazy');
    const part = await makePart(this.context, result, chosen);
    if (!part) return undefined;
    const { git } = await this.context.repository();
    let files: Patch = { from: part.from, to: part.to };
    if (whole.from !== part.from) {
      const to = await commit(git, await treeOfPart(git, whole, part.paths), whole.from, 'The chosen files');
      await keep(git, this.context.state.id, to);
      files = { from: whole.from, to };
    }
    const found = this.parts.standing(chosen);
    const verdict = found === 'checking' ? undefined : isFailure(found) ? ACCEPTED : found;
    return { files, base: part.to, part: { after: lastWhollyApplied(result), verdict }, isUndo: false };
  }

  private tipToBranch(): string {
    const { tip, merges, wasDiscarded } = this.requireResult();
    if (merges.length > 0 && !wasDiscarded) return tip;
    const why = wasDiscarded
      ? 'You have discarded its change'
      : 'It has changed nothing since it last took a snapshot of your files';
    throw new Refusal('NOT_FOUND', `${this.context.state.name} has nothing to put on a branch. ${why}.`);
  }

  /**
   * The merges of a reopened task are combined into one patch, if they apply without the other work merged between
   * them.
   */
  private async patchOf({ id, merges, work }: Task): Promise<Patch> {
    const { git } = await this.context.repository();
    const [first, ...later] = work ? [...merges, work] : merges;
    if (!first) throw new Refusal('NOT_FOUND', `${id} has handed in no change.`);
    let whole: Patch = first;
    for (const round of later) {
      const { tree, conflicts } = await carry(git, round, whole.to);
      whole = conflicts.length > 0 ? round : { from: whole.from, to: tree };
    }
    return whole;
  }
}
