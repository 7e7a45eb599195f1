// Maintains the team's result as a line of commits: the user's HEAD, a snapshot of their uncommitted work, then one
// commit for each task.
import PQueue from 'p-queue';
import { carry, changesIn, commit, treeOf } from '../../../git/commits';
import { forcedFiles } from '../../../git/forced-files';
import type { Git } from '../../../git/git';
import { currentBranch, keep } from '../../../git/refs';
import { checkAtRest, headOf } from '../../../git/repository';
import { snapshot } from '../../../git/snapshot';
import { contains, isAncestor, wasCommitted } from '../../../git/committed-changes';
import { excerpt } from '../../../team/model/text';
import { notify } from '../../../team/mail/mailbox';
import type { Merge, Patch } from '../../../team/merging/events';
import { leftOutOfBase } from '../../../team/merging/notices';
import { keepConflictingWork } from '../../../team/merging/rework';
import {
  currentFormOf,
  isPartlyApplied,
  lastWhollyApplied,
  unapplied,
  type TeamResult,
} from '../../../team/merging/result';
import { USER } from '../../../team/model/names';
import { taskOf, type Task } from '../../../team/model/state';
import { finishApplying } from './apply';
import type { RepositoryContext } from '../repository-context';

const SUBJECT_LENGTH = 72;

export const countFiles = async (git: Git, patch: Patch): Promise<number> =>
  (await changesIn(git, patch, { renames: true })).length;

/** Commits a task's work on top of `onto`, unless it conflicts or is there already. */
export async function mergeWork(
  git: Git,
  task: Task,
  work: Patch,
  onto: string,
  options?: Parameters<typeof carry>[3],
): Promise<{ merge?: Merge; conflicts: string[]; joined?: string[]; tree: string }> {
  const { tree, conflicts, joined } = await carry(git, work, onto, options);
  if (conflicts.length > 0 || tree === (await treeOf(git, onto))) return { conflicts, tree };
  const message = [excerpt(task.subject, SUBJECT_LENGTH), task.result].filter(Boolean).join('\n\n');
  return { merge: { task: task.id, from: onto, to: await commit(git, tree, onto, message) }, conflicts, joined, tree };
}

/** Returns the latest unapplied commit that the user has merged, squashed or rebased into `head`, or else the base. */
export async function takenUpTo(git: Git, result: TeamResult, head: string | undefined): Promise<string> {
  const since = result.undoneAt ?? result.head;
  if (head === undefined || head === since) return result.base;
  const wasMerged = async (commit: string): Promise<boolean> =>
    (await isAncestor(git, commit, head)) && !(since !== undefined && (await isAncestor(git, commit, since)));
  const offered = [result.tip, ...result.branches.map(({ tip }) => tip)];
  for (const { to } of unapplied(result).reverse()) {
    const forms = offered.filter((commit) => currentFormOf(result, commit) === to);
    for (const commit of new Set(forms)) if (await wasMerged(commit)) return to;
    if (forms.length > 0 && (await wasCommitted(git, { from: result.base, to }, since, head))) return to;
  }
  return result.base;
}

export class ResultKeeper {
  private readonly steps = new PQueue({ concurrency: 1 });

  constructor(private readonly context: RepositoryContext) {}

  /** Runs steps that change the result one at a time, each after any interrupted Apply has been finished. */
  exclusively<T>(step: () => Promise<T>): Promise<T> {
    return this.steps.add(() => finishApplying(this.context).then(step));
  }

  /** Takes a snapshot if there is none, or if it is outdated. */
  async refresh({ force = false } = {}): Promise<void> {
    const isDue = (): boolean => force || this.context.state.result?.isOutdated !== false;
    if (isDue()) await this.exclusively(async () => isDue() && this.takeBase());
  }

  private async takeBase(): Promise<void> {
    const { context } = this;
    const { state } = context;
    const { git } = await context.repository();
    await checkAtRest(git);
    const merged = [...state.tasks.values()].flatMap(({ merges }) => merges.map(({ to }) => to));
    const forced = await forcedFiles(git, merged);
    const [head, branch, { tree, leftOut }] = await Promise.all([
      headOf(git),
      currentBranch(git),
      snapshot(git, forced),
    ]);
    const old = state.result;
    if (old && old.head === head && tree === (await treeOf(git, old.base))) {
      return context.commit((change) => change.emit({ type: 'base-confirmed', branch }));
    }

    const isClean = head !== undefined && tree === (await treeOf(git, head));
    const base = isClean ? head : await commit(git, tree, head, 'Uncommitted work that the team started from');
    const { merges, replayed, tip, rest } = await this.replay(git, old, base, head);
    const files = await countFiles(git, { from: base, to: tip });
    await keep(git, state.id, tip);
    await context.commit((change) => {
      change.emit({ type: 'base-taken', head, branch, base, merges, replayed, files });
      if (rest) keepConflictingWork(change, rest.first, rest.work, rest.conflicts);
      if (!old && leftOut.length > 0) notify(change, USER, 'quiet', leftOutOfBase(leftOut));
    });
  }

  /** Replays the unapplied merges on a new base. `rest` is the remaining work, from the first conflict on. */
  private async replay(git: Git, old: TeamResult | undefined, base: string, head: string | undefined): Promise<Replay> {
    const replay: Replay = { merges: [], replayed: [], tip: base };
    if (!old) return replay;
    // Skip work that the user already has. Replaying it would conflict with later merges, or with the user's edits to
    // it.
    const isAllThere = await contains(git, base, { from: old.base, to: old.tip });
    const left = unapplied({ ...old, base: isAllThere ? old.tip : await takenUpTo(git, old, head) });
    const steps = await this.stepsLeft(git, old);
    for (const [index, former] of unapplied(old).entries()) {
      if (left.includes(former)) {
        const task = taskOf(this.context.state, former.task);
        const step = steps[index] ?? former;
        const { merge, conflicts } = await mergeWork(git, task, step, replay.tip, { directoryRenames: false });
        if (conflicts.length > 0)
          return { ...replay, rest: { first: task, work: { from: step.from, to: old.tip }, conflicts } };
        if (merge) replay.merges.push(merge);
        replay.tip = merge?.to ?? replay.tip;
      }
      replay.replayed.push({ from: former.to, to: replay.tip });
    }
    return replay;
  }

  /** The unapplied merges, without the files that the user has already applied from them. */
  private async stepsLeft(git: Git, result: TeamResult): Promise<Patch[]> {
    if (!isPartlyApplied(result)) return unapplied(result);
    const { stepsAfter } = await import('./parts.lazy');
    const steps = await stepsAfter(git, { from: lastWhollyApplied(result), to: result.base }, unapplied(result));
    await keep(git, this.context.state.id, steps.at(-1)?.to ?? result.base);
    return steps;
  }
}

interface Replay {
  merges: Merge[];
  replayed: Patch[];
  tip: string;
  rest?: { first: Task; work: Patch; conflicts: string[] };
}
