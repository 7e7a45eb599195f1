// Reopens merged work when the user or a reviewer has commented on it, or the user has changed the same lines.
import { appendTask, liveOwner } from '../tasks/board';
import type { Change } from '../model/change';
import { ensureGoal } from '../goals';
import { checkTextSizes } from '../model/limits';
import { post } from '../mail/mailbox';
import { ANYONE, LEAD, MUSTER, USER } from '../model/names';
import { isHosted, leadOf, type Message, type Task, type TeamState } from '../model/state';
import type { Patch } from './events';
import { reviewComment, type LineComment } from './notices';

/** Its owner, or else a lead that can take it on. */
export function ownerForRework(state: TeamState, task: Task): string {
  const owner = liveOwner(state, task) ?? ANYONE;
  return owner === ANYONE && isHosted(leadOf(state)) && leadOf(state).life === 'live' ? LEAD : owner;
}

export function commentOnTask(change: Change, task: Task, comment: LineComment): Message {
  const content = reviewComment(task, comment);
  checkTextSizes({ comment: content });
  ensureGoal(change, `Deal with my review comments on ${task.id}.`);
  return reworkTask(change, task, USER, content);
}

/** `content` goes to the owner as mail, and a completed task starts again. */
export function reworkTask(change: Change, task: Task, from: string, content: string): Message {
  const owner = ownerForRework(change.state, task);
  const isDone = task.status === 'completed';
  const to = owner === ANYONE || owner === USER ? LEAD : owner;
  // The task's start wakes its owner, and brings the mail with it.
  const delivery = isDone && to === owner ? 'quiet' : 'wakeup';
  const message = post(change, {
    from,
    to,
    delivery,
    content,
    instruction: (!isDone && to !== LEAD) || undefined,
  });
  if (!isDone) return message;
  const description = to === owner ? task.description : `${task.description}\n\n${content}`;
  change.emit({ type: 'task-changed', id: task.id, fields: { status: 'pending', result: null, owner, description } });
  return message;
}

/**
 * Creates a task for `work`, which could not be replayed on the user's newer files. `first` is the first task that
 * conflicted.
 */
export function keepConflictingWork(change: Change, first: Task, work: Patch, files: string[]): void {
  ensureGoal(change, 'Bring the change up to date with my own edits.');
  const { id } = appendTask(change, MUSTER, {
    subject: "Bring earlier work up to date with the user's edits",
    description:
      `Work that was not applied yet, from ${first.id} on, conflicts with what the user has changed since: ` +
      `${files.join(', ')}. Resolve the conflict markers so that both changes work.`,
    status: 'pending',
    owner: ownerForRework(change.state, first),
  });
  change.emit({ type: 'work-kept', task: id, work });
}
