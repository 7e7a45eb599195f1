// Where a team's work is: in worktrees or in the queue.
import { isComparisonDue, silentAttempts } from '../attempts/state';
import { MUSTER, nameKey, SPARE } from '../model/names';
import { isGone, jobsOf, tasksHeldBy, type Task, type TeamState, type Worktree } from '../model/state';
import type { Verdict } from './events';

export const isFailure = (verdict: Verdict | undefined): boolean =>
  verdict?.outcome === 'failed' || verdict?.outcome === 'conflict';

/** Whether the queue has sent it back, and it has not been completed since. */
export const isBack = ({ status, verdict }: Task): boolean =>
  isFailure(verdict) && (status === 'in_progress' || status === 'pending');

/** A subagent works in its parent's folder, and a judge in one that is no member's. */
export function holderOf(state: TeamState, name: string): string {
  const { parent, judge } = state.members.get(nameKey(name))?.profile ?? {};
  return judge?.holder ?? (parent === undefined ? name : holderOf(state, parent));
}

/**
 * Whether the team works in worktrees yet. Until it does, members that only read stay in the user's folder. The merge
 * queue's worktree, in which the trial runs, and the spare do not count.
 */
export const hasLeftUsersFolder = ({ result, worktrees }: TeamState): boolean =>
  result !== undefined &&
  (result.merges.length > 0 || [...worktrees.keys()].some((holder) => holder !== MUSTER && holder !== SPARE));

/** The task that a holder's changes belong to. */
export function taskInHand(state: TeamState, holder: string): Task | undefined {
  const held = tasksHeldBy(state, holder).filter(({ status }) => status === 'in_progress');
  return held.find(({ id }) => id === state.worktrees.get(holder)?.task) ?? held[0];
}

/**
 * Whether the worktree may contain work that its holder will not hand in, because its task was taken away or it had no
 * task.
 */
export function awaitsCollection(state: TeamState, { holder, task, isTouched }: Worktree): boolean {
  const member = state.members.get(nameKey(holder));
  if (!member) return false;
  const inHand = taskInHand(state, holder);
  if (task !== undefined) return task !== inHand?.id;
  const isStillAtIt =
    state.working.has(member) ||
    member.lastTurn?.interrupted === true ||
    jobsOf(state, holder).some(({ subagent }) => subagent !== undefined);
  return isTouched && !inHand && (isGone(member) || !isStillAtIt);
}

export const uncollected = (state: TeamState): Worktree[] =>
  [...state.worktrees.values()].filter((worktree) => awaitsCollection(state, worktree));

const isWorking = (state: TeamState): boolean =>
  state.working.size + state.verifying.size + uncollected(state).length + silentAttempts(state).length > 0 ||
  isComparisonDue(state);

const wantsFinalCheck = (state: TeamState): boolean => state.finalCheck.isDue && state.openTasks.size === 0;

export const isReadyForFinalCheck = (state: TeamState): boolean => wantsFinalCheck(state) && !isWorking(state);

/** Whether anything is under way: a turn, or Muster's own collecting, merging and checking. */
export const isBusy = (state: TeamState): boolean => isWorking(state) || wantsFinalCheck(state);
