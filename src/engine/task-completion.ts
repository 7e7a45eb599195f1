// Completing a task takes two steps, because its work must be committed in git before the journal says so.
import { keepWork } from '../team/merging/hand-in';
import { isBack } from '../team/merging/state';
import type { Decision } from '../team/model/change';
import { USER } from '../team/model/names';
import { Refusal } from '../team/model/refusal';
import type { Task } from '../team/model/state';
import { findTask } from '../team/tasks/board';
import { planUpdate, updateTask } from '../team/tasks/task-updates';
import type { TeamForMembers } from './ports/team-for-members';

/** Gives the decision that completes the task, or queues it. */
export async function prepareCompletion(
  team: TeamForMembers,
  caller: string,
  { id, revision, result }: { id: string; revision: number; result?: string },
): Promise<Decision<Task>> {
  const update = { action: 'complete', result } as const;
  const task = findTask(team.state, id);
  planUpdate({ state: team.state, by: caller }, task, revision, update);
  const { findings, needsVerifying } = await team.integration.inspect(task);
  return (change) => {
    updateTask(change, id, revision, { ...update, needsVerifying });
    if (findings) keepWork(change, task, findings);
    return task;
  };
}

/** The user's Retry and Accept Anyway, for a task that has come back. They take its work as it is now. */
export async function resubmit(team: TeamForMembers, task: Task, action: 'retry' | 'accept'): Promise<void> {
  const { id, revision } = task;
  if (!isBack(task))
    throw new Refusal(
      'INVALID_TRANSITION',
      `${id} is ${task.status}. You can retry or accept only a task that the merge queue has sent back.`,
    );
  if (action === 'accept' && task.verdict?.outcome === 'conflict') {
    throw new Refusal('INVALID_TRANSITION', `${id} cannot be merged as it is. ${task.verdict.summary}`);
  }
  const complete = task.status === 'in_progress' ? await prepareCompletion(team, USER, { id, revision }) : undefined;
  await team.commit(USER, (change) => {
    if (complete) complete(change);
    else change.emit({ type: 'task-changed', id, fields: { status: 'verifying' } });
    if (action === 'accept') change.emit({ type: 'work-accepted', task: id });
  });
}
