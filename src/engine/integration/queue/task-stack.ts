// Builds the commits that merging some tasks in order would give. No ref points at these commits yet.
import { markedIn } from '../../../git/commits';
import type { Git } from '../../../git/git';
import type { Merge, Patch, Verdict } from '../../../team/merging/events';
import { unmarkedConflicts } from '../../../team/merging/notices';
import type { Task } from '../../../team/model/state';
import { mergeWork } from '../result/result-keeper';

export interface Layer {
  task: Task;
  /** Absent if the task has no work, or if its work is there already. */
  merge?: Merge;
  /** The files in which both sides added lines at the same place, and both additions were kept. */
  joined?: string[];
}

export interface Stack {
  layers: Layer[];
  /** What they change together. Without worktrees there are no commits. */
  patch?: Patch;
}

async function tryMerging(git: Git, task: Task, onto: string): Promise<Layer | { conflict: Verdict }> {
  if (!task.work) return { task };
  const { merge, conflicts, joined, tree } = await mergeWork(git, task, task.work, onto, { keepBothAdditions: true });
  const marked = await markedIn(git, { from: onto, to: tree });
  if (conflicts.length > 0) {
    const unmarked = conflicts.filter((path) => !marked.includes(path));
    const summary = `It conflicts with work that was merged meanwhile, in: ${conflicts.join(', ')}`;
    const output = unmarked.length > 0 ? unmarkedConflicts(unmarked, task.work.to) : undefined;
    return { conflict: { outcome: 'conflict', summary, output } };
  }
  if (marked.length === 0) return { task, merge, joined };
  return { conflict: { outcome: 'conflict', summary: `Conflict markers are left in: ${marked.join(', ')}` } };
}

/**
 * Reports a conflict only for the first task. A later task may conflict with work that then fails its check, so the
 * stack just ends before that task.
 */
export async function stackTasks(git: Git, tasks: Task[], tip: string): Promise<Stack | { conflict: Verdict }> {
  const layers: Layer[] = [];
  let top = tip;
  for (const task of tasks) {
    const layer = await tryMerging(git, task, top);
    if ('conflict' in layer) {
      if (layers.length === 0) return layer;
      break;
    }
    layers.push(layer);
    top = layer.merge?.to ?? top;
  }
  return { layers, patch: { from: tip, to: top } };
}
