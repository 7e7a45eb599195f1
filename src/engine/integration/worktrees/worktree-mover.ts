// Moves a worktree's files to another commit while keeping the holder's own changes. A move is stored after its files
// are staged and before any is replaced, so a half-finished move is never mistaken for the holder's work.
import { ExpectedError, isBug } from '../../../expected-error';
import { carry, commit } from '../../../git/commits';
import { keep } from '../../../git/refs';
import type { WorktreeFiles } from '../../../git/worktrees/worktree-files';
import type { Scan } from '../../../git/worktrees/worktree-scan';
import {
  FilesEdited,
  FilesInTheWay,
  finishWrite,
  stageWrite,
  type WriteResult,
} from '../../../git/writing/file-writes';
import type { Move, Patch } from '../../../team/merging/events';
import type { Change } from '../../../team/model/change';
import { messageOf } from '../../../team/model/refusal';
import type { Worktree } from '../../../team/model/state';
import type { RepositoryContext } from '../repository-context';

export interface Target {
  /** The commit that the worktree will be based on. */
  onto: string;
  /** What its files are to hold: that commit, or a tree with a task's earlier work on top of it. */
  content: string;
  task?: string;
}

export interface PlannedMove {
  move: Move;
  hasConflicts: boolean;
  /** The holder has changes of its own there. */
  hasChanges: boolean;
}

export class WorktreeMover {
  constructor(
    private readonly context: RepositoryContext,
    private readonly worktree: Worktree,
    private readonly files: WorktreeFiles,
  ) {}

  scan({ tracked = this.worktree.from, excluded = this.worktree.excluded, keepMissing = false } = {}): Promise<Scan> {
    return this.files.scan({ tracked, excluded, keepMissing });
  }

  /**
   * Plans to replace the commit that the files are based on (the footing) with the target, keeping the holder's
   * changes.
   */
  async plan({ onto, content, task }: Target): Promise<PlannedMove> {
    const { files, worktree } = this;
    const footing = await files.history.footing(worktree.from);
    const { tree: from } = await this.scan({ tracked: footing });
    const { tree: to, conflicts } = await carry(files.git, { from: footing, to: content }, from);
    const hasChanges = from !== (await files.treeOf(footing));
    return { move: { files: { from, to }, onto, task }, hasConflicts: conflicts.length > 0, hasChanges };
  }

  /** `announce` is stored together with the move. */
  async move(move: Move, announce?: (change: Change) => void): Promise<void> {
    await this.stage(move.files);
    await this.begin(move, announce);
  }

  /**
   * Looks only at the files that the move writes, which is enough if the holder has changed none of them and has staged
   * nothing. Otherwise it changes nothing, and gives `false`.
   */
  async moveIfUntouched({ onto, content, task }: Target): Promise<boolean> {
    const { files, worktree } = this;
    if (await files.hasUsedGit(worktree.from)) return false;
    const patch = { from: worktree.from, to: content };
    const staged = await stageWrite(files.git, { ...patch, folder: files.writeFolder }).catch((error: unknown) => {
      if (!(error instanceof FilesEdited || error instanceof FilesInTheWay)) throw error;
    });
    if (!staged || staged.hasMissing) return false;
    await this.begin({ files: patch, onto, task });
    return true;
  }

  /** Finishes the move that is on record, if there is one. If that has to be rolled back, it rejects. */
  async finish(): Promise<void> {
    const { context, worktree, files } = this;
    if (!worktree.moving) return;
    const { holder, from, task, moving } = worktree;
    let result = await finishWrite(files.folder, files.writeFolder);
    if (!result) {
      // Format 1 staged nothing, and may have left any file half written.
      await this.stage({ from: (await this.scan()).tree, to: moving.files.to });
      result = await finishWrite(files.folder, files.writeFolder);
    }
    const isMoved = result?.outcome === 'finished';
    if (isMoved) await files.pointAt(moving.onto, moving.files.to);
    const place = isMoved ? { from: moving.onto, task: moving.task } : { from, task };
    await context.commit((change) => change.emit({ type: 'worktree-moved', holder, ...place }));
    checkFinished(worktree, result);
  }

  /** Writes without a record in the journal. Use it only for a write that is simply repeated if it is interrupted. */
  async write(patch: Patch): Promise<void> {
    await this.stage(patch);
    checkFinished(this.worktree, await finishWrite(this.files.folder, this.files.writeFolder));
  }

  /** Saves a tree that the journal is about to name from garbage collection. */
  async keepTree(tree: string): Promise<void> {
    const { context, files, worktree } = this;
    await keep(
      files.git,
      context.state.id,
      await commit(files.git, tree, worktree.from, `Files of ${worktree.holder}`),
    );
  }

  private async stage(patch: Patch): Promise<void> {
    await stageWrite(this.files.git, { ...patch, folder: this.files.writeFolder, displace: true });
  }

  private async begin(move: Move, announce?: (change: Change) => void): Promise<void> {
    const { context, files, worktree } = this;
    if (move.onto !== context.state.result?.tip) await keep(files.git, context.state.id, move.onto);
    if (move.files.to !== move.onto) await this.keepTree(move.files.to);
    await context.commit((change) => {
      announce?.(change);
      change.emit({ type: 'worktree-moving', holder: worktree.holder, move });
    });
    await this.finish();
  }
}

function checkFinished({ folder }: Worktree, result: WriteResult | undefined): void {
  if (result?.outcome !== 'rolled-back') return;
  if (result.edited.length === 0 && isBug(result.cause)) throw result.cause;
  const cause = result.edited.length > 0 ? `${result.edited.join(', ')} changed meanwhile` : messageOf(result.cause);
  throw new ExpectedError(
    `The worktree ${folder} could not be brought up to date, so it was left unchanged: ${cause}.`,
  );
}
