// Maps a team's status to an exit code.
import type { Team } from '../engine/team';
import { flagsOf, standingOf } from '../presentation/standing';
import { hasNoWinner } from '../team/attempts/state';
import { isFailure } from '../team/merging/state';
import { openGoal } from '../team/model/state';
import { reviewStanding } from '../team/review/standing';
import { EXIT, type ExitCode } from './exit-codes';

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
