// Tasks that start by themselves.
import { inBoardOrder } from './board';
import type { Change } from '../model/change';
import { post } from '../mail/mailbox';
import { uncollected } from '../merging/state';
import { ANYONE, MUSTER } from '../model/names';
import { taskStarted } from '../mail/notices';
import { isIdle, isTeammate, tasksHeldBy, type Member, type Task, type TeamState } from '../model/state';
import { hasEditingTools } from '../members/write-access';

export function startReadyTasks(change: Change): void {
  const { state } = change;
  if (!hasReadyTask(state)) return;
  // A task may start only once its earlier work has been collected, and only in a worktree with no uncollected work.
  const unsettled = new Set(uncollected(state).flatMap(({ holder, task }) => [holder, task]));
  const free = state.roster.filter(
    (member) => isIdle(state, member) && tasksHeldBy(state, member.name).length === 0 && !unsettled.has(member.name),
  );
  const chains = new Map<Task, number>();
  for (const member of free) {
    const task = nextTaskFor(state, member, chains);
    if (!task || unsettled.has(task.id)) continue;
    change.emit({ type: 'task-changed', id: task.id, fields: { status: 'in_progress', owner: member.name } });
    const content = taskStarted(state, task);
    post(change, { from: MUSTER, to: member.name, delivery: 'wakeup', content, instruction: true });
  }
}

function hasReadyTask({ readyTasks }: TeamState): boolean {
  for (const tasks of readyTasks.values()) if (tasks.size > 0) return true;
  return false;
}

const isForWriters = ({ writeScopes, work }: Task): boolean => writeScopes.length > 0 || work !== undefined;

/**
 * Tasks assigned to the member come before those for `anyone`. Within each group, the task with the longest chain of
 * dependent tasks comes first.
 */
function nextTaskFor(state: TeamState, member: Member, chains: Map<Task, number>): Task | undefined {
  let candidates = inBoardOrder(state.readyTasks.get(member.name) ?? []);
  if (candidates.length === 0 && isTeammate(member)) {
    candidates = inBoardOrder(state.readyTasks.get(ANYONE) ?? []).filter(
      (task) => !task.declinedBy.includes(member.name) && (hasEditingTools(member.profile) || !isForWriters(task)),
    );
  }
  let [best] = candidates;
  for (const task of candidates.slice(1)) {
    if (best && chainLength(task, chains) > chainLength(best, chains)) best = task;
  }
  return best;
}

/** Walks with a stack of its own, because a chain can be 10,000 tasks long. */
function chainLength(start: Task, lengths: Map<Task, number>): number {
  const stack = [start];
  for (let task; (task = stack.at(-1));) {
    const behind = lengths.has(task) ? [] : [...task.dependents].filter(({ status }) => status !== 'completed');
    const unmeasured = behind.filter((dependent) => !lengths.has(dependent));
    if (unmeasured.length > 0) {
      stack.push(...unmeasured);
      continue;
    }
    if (!lengths.has(task)) lengths.set(task, 1 + Math.max(0, ...behind.map((other) => lengths.get(other) ?? 0)));
    stack.pop();
  }
  return lengths.get(start) ?? 1;
}
