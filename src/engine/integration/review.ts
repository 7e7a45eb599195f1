// What the user can do with a team's result.
import {
  authorOfLine,
  carry,
  changesIn,
  contentOf,
  lastAuthorOf,
  unifiedDiff,
  type FileChange,
} from '../../git/commits';
import { branchNameFor, createBranch, forget, slug } from '../../git/refs';
import type { Patch } from '../../team/merging/events';
import type { TeamResult } from '../../team/merging/result';
import { isBusy, isFailure } from '../../team/merging/state';
import { USER } from '../../team/names';
import { Refusal } from '../../team/refusal';
import { openGoal, taskOf, type Task } from '../../team/state';
import { apply } from './apply';
import type { ResultKeeper } from './result';
import type { RepositoryContext } from './repository-context';

const GIVEN_UP = 'The goal was not met. Its change failed the check, and the user discarded it.';

export interface Diff extends Patch {
  /** The top of the repository. */
  folder: string;
  changes: FileChange[];
}

export class Review {
  constructor(
    private readonly context: RepositoryContext,
    private readonly keeper: ResultKeeper,
  ) {}

  requireResult(): TeamResult {
    const { name, isolation, result } = this.context.state;
    if (result) return result;
    const why =
      isolation === 'shared' ? 'works in your own folder. Source Control shows its changes' : 'has changed no file';
    throw new Refusal('NOT_FOUND', `${name} ${why}.`);
  }

  /** Of one task, or else of all that is not applied yet. After an Apply, of what that brought. */
  async diff(task?: Task): Promise<Diff> {
    const { base, tip, files, undo } = this.requireResult();
    const { git } = await this.context.repository();
    const { from, to } = task ? await this.patchOf(task) : { from: files === 0 && undo ? undo.base : base, to: tip };
    return { from, to, folder: git.folder, changes: await changesIn(git, { from, to }, { renames: true }) };
  }

  async diffText(task: Task): Promise<string> {
    return unifiedDiff((await this.context.repository()).git, await this.patchOf(task));
  }

  async contentOf(revision: string, path: string): Promise<Buffer> {
    return contentOf((await this.context.repository()).git, revision, path);
  }

  /** The task that wrote a line of the result, or else the last that changed its file. */
  async taskAt(revision: string, path: string, line: number | undefined): Promise<Task> {
    const { state } = this.context;
    const { git } = await this.context.repository();
    const commits = [line && (await authorOfLine(git, revision, path, line)), await lastAuthorOf(git, revision, path)];
    const merges = [...this.requireResult().merges, ...[...state.tasks.values()].flatMap((task) => task.merges)];
    const [merge] = commits.flatMap((commit) => merges.filter(({ to }) => to === commit));
    if (merge) return taskOf(state, merge.task);
    throw new Refusal('NOT_FOUND', `No task of ${state.name} has changed ${path}. Open the change again.`);
  }

  /** Gives the number of files written. */
  apply(): Promise<number> {
    return this.keeper.exclusively(() => {
      const result = this.unapplied();
      const { base, tip } = result;
      return apply(this.context, result, { files: { from: base, to: tip }, base: tip, lineEnds: [], isUndo: false });
    });
  }

  undoApply(): Promise<number> {
    return this.keeper.exclusively(() => {
      const result = this.requireResult();
      if (result.undo) return apply(this.context, result, result.undo);
      throw new Refusal(
        'NOT_FOUND',
        'There is no Apply to undo. That is possible until the team starts from newer files of yours.',
      );
    });
  }

  /** Takes the user's newer edits in now. What conflicts with them becomes a task. */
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
    this.requireResult();
    return branchNameFor((await this.context.repository()).git, `muster/${slug(this.context.state.name)}`);
  }

  async createBranch(name: string): Promise<void> {
    const { tip } = this.requireResult();
    await createBranch((await this.context.repository()).git, name, tip);
  }

  /** Lets git collect the team's commits, except for those on a branch. */
  async forget(): Promise<void> {
    await forget((await this.context.repository()).git, this.context.state.id);
  }

  /** Refuses if there is nothing to apply. */
  unapplied(): TeamResult {
    const result = this.requireResult();
    if (result.files > 0) return result;
    throw new Refusal('NOT_FOUND', `${this.context.state.name} has no change that is not in your workspace already.`);
  }

  /** A task that was reopened shows all its rounds as one, where they fit together without the work between them. */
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
