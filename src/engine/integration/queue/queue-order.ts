// Decides which tasks the queue takes next. A task that was sent back with a conflict reserves its files. It then does
// not return to a new conflict, and other tasks that touch those files are sent back one at a time, and only once.
import { changesIn } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { PATIENCE } from '../../../team/merging/verdicts';
import { nameKey } from '../../../team/model/names';
import type { Task, TeamState } from '../../../team/model/state';

/**
 * A task reserves files only while its owner is working. An owner that has stopped or is waiting for the team may be
 * waiting for the very tasks that the reservation would block.
 */
function isBeingWorkedOn(state: TeamState, { status, owner }: Task): boolean {
  const member = state.members.get(nameKey(owner ?? ''));
  if (status !== 'in_progress' || !member || member.hold !== undefined) return false;
  const isAwake = state.working.has(member) || state.summoned.has(member.name);
  return isAwake && !state.questions.has(member.name) && member.openCalls[0]?.kind !== 'wait';
}

function reservingTasks(state: TeamState): Task[] {
  const hasConflicted = ({ verdict, returns }: Task): boolean => verdict?.outcome === 'conflict' && returns < PATIENCE;
  const resolving = [...state.startedTasks].filter((task) => hasConflicted(task) && isBeingWorkedOn(state, task));
  return [...[...state.verifying].filter(hasConflicted), ...resolving];
}

/** Changes whenever `nextTasks` may have another answer. */
export const queueSignature = (state: TeamState): string =>
  [[...state.verifying], reservingTasks(state)]
    .map((tasks) => tasks.map(({ id, revision }) => `${id}@${revision}`).join())
    .join(';');

/**
 * Tasks whose conflict has been resolved come first. A member's other tasks keep their order, since each may build on
 * the one before.
 */
export async function nextTasks(state: TeamState, repository: () => Promise<{ git: Git }>): Promise<Task[]> {
  const [waiting, reserving] = [[...state.verifying], reservingTasks(state)];
  if (reserving.length === 0) return waiting;
  const next = reserving.filter((task) => waiting.includes(task));
  const { git } = await repository();
  const filesOf = async ({ work }: Task): Promise<string[]> =>
    work ? (await changesIn(git, work)).map(({ path }) => path) : [];
  const reserved = new Set((await Promise.all(reserving.map(filesOf))).flat());
  const heldOwners = new Set<Task['owner']>();
  for (const task of waiting.filter((one) => !reserving.includes(one))) {
    const isHeld = heldOwners.has(task.owner) || (await filesOf(task)).some((path) => reserved.has(path));
    if (isHeld) heldOwners.add(task.owner);
    else next.push(task);
  }
  return next;
}
