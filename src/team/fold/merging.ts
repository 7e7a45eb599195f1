import { isRival } from '../attempts/state';
import type { Merge, MergingEvent, ResultEvent } from '../merging/events';
import { flagOnTask } from '../merging/remarks';
import { holderOf, isFailure } from '../merging/state';
import { known, taskOf, type TeamState, type Worktree } from '../model/state';
import { applyAttemptEvent, noteDiscard } from './attempts';
import { applyResultEvent, resultOf } from './result';

const worktreeOf = (state: TeamState, holder: string): Worktree => known(state.worktrees.get(holder), 'a worktree');
const isInTurn = (state: TeamState, holder: string): boolean =>
  [...state.working].some(({ name }) => holderOf(state, name) === holder);

export function applyMergingEvent(state: TeamState, event: MergingEvent | ResultEvent): void {
  switch (event.type) {
    case 'folder-shared':
      state.isolation = 'shared';
      state.edition++;
      break;
    case 'recipe-offered':
      state.offeredCommands = event.recipe;
      break;
    case 'recipe-answered':
      state.offeredCommands = undefined;
      requestTrial(state);
      break;
    case 'trial-requested':
      requestTrial(state);
      break;
    case 'trial-ended':
      state.trial = { commands: event.commands, problem: event.problem };
      break;
    case 'check-problem-waived':
      state.trial = { ...state.trial, isWaived: true };
      break;

    case 'worktree-added': {
      const { holder, folder, port, from } = event;
      state.worktrees.set(holder, { holder, folder, port, from, isTouched: isInTurn(state, holder), excluded: [] });
      break;
    }
    case 'worktree-preparing':
      // A setup that is cut short may leave neither the old dependencies nor the new.
      Object.assign(worktreeOf(state, event.holder), { prepared: undefined, beforeSetup: event.tree });
      break;
    case 'worktree-prepared': {
      const { holder, digest, excluded } = event;
      Object.assign(worktreeOf(state, holder), { prepared: digest, excluded, beforeSetup: undefined });
      break;
    }
    case 'worktree-moving':
      worktreeOf(state, event.holder).moving = event.move;
      break;
    case 'worktree-moved':
      Object.assign(worktreeOf(state, event.holder), { from: event.from, task: event.task, moving: undefined });
      break;
    case 'worktree-collected': {
      const { holder, from } = event;
      Object.assign(worktreeOf(state, holder), { from, task: undefined, isTouched: isInTurn(state, holder) });
      break;
    }
    case 'worktree-removed':
      state.worktrees.delete(event.holder);
      break;

    case 'work-kept':
      taskOf(state, event.task).work = event.work ?? undefined;
      break;
    case 'work-accepted':
      taskOf(state, event.task).isAccepted = true;
      break;
    case 'work-judged': {
      const task = taskOf(state, event.task);
      task.verdict = event.verdict;
      task.isAccepted = false;
      task.returns = isFailure(event.verdict) ? task.returns + 1 : 0;
      if (task.returns > 0 || isRival(state, task)) break;
      task.work = undefined;
      state.unreported.flags.push(...(event.verdict?.flags ?? []).map((flag) => flagOnTask(task.id, flag)));
      break;
    }
    case 'work-merged':
      addMerges(state, event.merges, event.files);
      break;
    case 'final-check-requested':
      state.finalCheck = { isDue: true, failures: state.finalCheck.failures };
      break;
    case 'final-check-ended': {
      const failures = isFailure(event.verdict) ? state.finalCheck.failures + 1 : 0;
      state.finalCheck = { isDue: false, failures, verdict: event.verdict };
      state.unreported.verdict = event.verdict;
      break;
    }

    case 'attempts-started':
    case 'attempt-dropped':
    case 'comparison-started':
    case 'comparison-cancelled':
    case 'attempt-assessed':
    case 'attempt-chosen':
      applyAttemptEvent(state, event);
      break;

    default:
      if (event.type === 'result-discarded') noteDiscard(state);
      applyResultEvent(state, event);
  }
}

export function requestTrial(state: TeamState): void {
  // The cause of the setup's failure may have been fixed, so the setup runs again in every worktree.
  if (state.trial.problem?.step === 'setup')
    for (const worktree of state.worktrees.values()) worktree.prepared = undefined;
  state.trial = { isDue: true };
}

function addMerges(state: TeamState, merges: Merge[], files: number): void {
  const result = resultOf(state);
  for (const merge of merges) {
    result.merges.push(merge);
    result.tip = merge.to;
    taskOf(state, merge.task).merges.push(merge);
  }
  Object.assign(result, { files, wasDiscarded: false });
}
