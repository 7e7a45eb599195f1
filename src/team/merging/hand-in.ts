// How work leaves a worktree: with a task that is completed or taken away, or as a task of its own.
import { notify } from '../mail/mailbox';
import type { Change } from '../model/change';
import { LEAD, MUSTER, nameKey, USER } from '../model/names';
import { memberOf, openGoal, taskOf, type Task, type Worktree } from '../model/state';
import { excerpt } from '../model/text';
import { appendTask } from '../tasks/board';
import type { Patch } from './events';
import { taskInHand } from './state';
import { workLost, worktreeRemade } from './notices';

const SUBJECT_LENGTH = 80;

/** What a worktree held when it was looked at. Without `work`, nothing had changed. */
export interface Findings {
  worktree: Worktree;
  work?: Patch;
}

/** From here on the work is the task's, and the worktree counts as clean. */
export function keepWork(change: Change, task: Task, { worktree, work }: Findings): void {
  if (work ?? task.work) change.emit({ type: 'work-kept', task: task.id, work: work ?? null });
  change.emit({ type: 'worktree-collected', holder: worktree.holder, from: work?.to ?? worktree.from });
}

/** For a worktree that `awaitsCollection`. */
export function collectWork(change: Change, findings: Findings): void {
  const { state } = change;
  const { worktree, work } = findings;
  const { holder } = worktree;
  if (worktree.task !== undefined) {
    keepWork(change, taskOf(state, worktree.task), findings);
  } else if (work) {
    const goal = openGoal(state);
    const task = appendTask(change, MUSTER, {
      subject: holder === LEAD && goal ? excerpt(goal.text, SUBJECT_LENGTH) : `Changes by ${holder}`,
      description: `What ${holder} changed while it held no task.`,
      status: 'verifying',
      owner: holder,
      result: memberOf(state, holder).lastTurn?.result ?? null,
    });
    keepWork(change, task, findings);
  } else {
    change.emit({ type: 'worktree-collected', holder, from: worktree.from });
  }
}

/** Reports that a worktree was deleted or emptied, unless it cannot have held any work. */
export function reportLoss(change: Change, { holder, folder, task, isTouched }: Worktree): void {
  const { state } = change;
  const inHand = taskInHand(state, holder);
  if (!state.members.has(nameKey(holder)) || (task === undefined && (!isTouched || inHand))) return;
  notify(change, holder, 'wakeup', worktreeRemade);
  notify(change, USER, 'quiet', workLost(holder, folder, task));
  // A new revision, so that a completion that is already on its way is refused.
  if (inHand) change.emit({ type: 'task-changed', id: inHand.id, fields: {} });
}
