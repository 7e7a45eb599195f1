// Where a team stands, in the one word that `--json` gives, and the exit code that goes with it.
import { isFault } from '../engine/storage/access';
import type { Team } from '../engine/team';
import { questionsHere, questionsOf, type Question } from '../presentation/questions';
import { hasNoWinner } from '../team/attempts/state';
import { isBusy, isFailure } from '../team/merging/state';
import { holdsUpQueue } from '../team/merging/trial';
import { openGoal, taskOf, type TeamState } from '../team/model/state';
import { pendingUserActions } from '../team/pending-user-actions';
import { reviewStanding } from '../team/review/standing';
import { EXIT, type ExitCode } from './exit-codes';

export type Standing = 'running' | 'waiting' | 'paused' | 'failed' | 'done' | 'stopped';

/** `muster resume` ends a plain pause by itself, and tests that fail by name hold nothing up, unless the sandbox may be the cause. */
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

/** Those on the whole change, and on each task that is part of it. */
export function flagsOf(state: TeamState): string[] {
  const tasks = state.result?.merges.map(({ task }) => taskOf(state, task)) ?? [];
  return [...new Set([state.finalCheck, ...tasks].flatMap(({ verdict }) => verdict?.flags ?? []))];
}

export function exitCodeOf(team: Team): ExitCode {
  const { state } = team;
  const { verdict } = state.finalCheck;
  const standing = standingOf(team);
  if (standing === 'failed' || (standing === 'stopped' && openGoal(state))) return EXIT.failed;
  if (standing !== 'done' && standing !== 'stopped') return EXIT.waiting;
  if (isFailure(verdict) || hasNoWinner(state)) return EXIT.failed;
  const hasPassed = verdict?.outcome === 'passed' || verdict?.outcome === 'flaky';
  const isDoubted = flagsOf(state).length > 0 || reviewStanding(state)?.status === 'blocked';
  return hasPassed && !isDoubted ? EXIT.passed : EXIT.unchecked;
}
