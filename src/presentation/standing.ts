// A team's status as a single word, for programs and agents.
import { isFault } from '../engine/storage/access';
import type { Team } from '../engine/team';
import { questionsHere, questionsOf, type Question } from './questions';
import { isBusy } from '../team/merging/state';
import { holdsUpQueue } from '../team/merging/trial';
import { openGoal, taskOf, type TeamState } from '../team/model/state';
import { pendingUserActions } from '../team/pending-user-actions';

export type Standing = 'running' | 'waiting' | 'paused' | 'failed' | 'done' | 'stopped';

/**
 * A plain pause needs no answer, because `muster resume` ends it. Nor do known failing tests, which block no work,
 * unless the sandbox may have caused them.
 */
const needsAnswer = (state: TeamState, { key, kind }: Question): boolean =>
  kind.startsWith('check-problem')
    ? holdsUpQueue(state) || state.trial.problem?.blocked !== undefined
    : key !== 'paused-user' && key !== 'paused-restart';

/** What waits for the user, whichever process runs the team. */
export const openQuestions = (team: Team): Question[] =>
  isFault(team.restriction) ? questionsHere(team) : questionsOf(team).filter((one) => needsAnswer(team.state, one));

export function standingOf(team: Team): Standing {
  const { state, restriction } = team;
  if (isFault(restriction)) return 'failed';
  if (state.archived) return 'stopped';
  if (pendingUserActions(state).some(({ kind }) => kind === 'lead-failed' || kind === 'check-failed')) return 'failed';
  if (openQuestions(team).length > 0) return 'waiting';
  if (!openGoal(state) && !isBusy(state) && state.openTasks.size === 0) return 'done';
  return state.pause || restriction?.kind === 'unclaimed' ? 'paused' : 'running';
}

/** The flags on the whole change and on each task that is part of it. */
export function flagsOf(state: TeamState): string[] {
  const tasks = state.result?.merges.map(({ task }) => taskOf(state, task)) ?? [];
  return [...new Set([state.finalCheck, ...tasks].flatMap(({ verdict }) => verdict?.flags ?? []))];
}
