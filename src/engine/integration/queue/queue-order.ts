// Which tasks the queue takes next. One that is out resolving a conflict reserves its files, so that it does not come
// back to a new conflict, and so that the others in those files go back one after another, each once.
import { changesIn } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { PATIENCE } from '../../../team/merging/verdicts';
import { nameKey } from '../../../team/model/names';
import type { Task, TeamState } from '../../../team/model/state';

/** An owner that has stopped, or that waits for the team, may be waiting for the very tasks that it would hold up. */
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

/** Those that are back with a conflict resolved come first. A member's other work keeps its order, as it may build on itself. */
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
