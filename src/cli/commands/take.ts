// `muster take`.
import { takeAttempt } from '../../app/user-actions/attempts';
import { resumeTeam } from '../../app/user-actions/teams';
import { findAttempt } from '../../team/attempts/state';
import { AttemptApplied } from '../../team/attempts/take';
import { messageOf, Refusal } from '../../team/model/refusal';
import { showProgress } from '../attend';
import { attendAndFinish } from '../ending';
import { UsageError, type ExitCode } from '../exit-codes';
import { useGoalOptions } from '../goal-options';
import { chosenTeam, commandFor, type Session } from '../session';
import { teamToChange } from './change';

export async function take(session: Session, [which = '']: string[]): Promise<ExitCode> {
  const { muster, output } = session;
  const found = await chosenTeam(session);
  try {
    findAttempt(found.state, which);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  await useGoalOptions(session, found);
  const team = await teamToChange(session);
  showProgress(session);
  const cause = team.state.pause?.cause;
  const sentence = await takeAttempt(muster, team, which).catch((error: unknown) => {
    if (!(error instanceof AttemptApplied && error.canBeUndone)) throw error;
    throw new Refusal(error.code, `${error.message} "${commandFor(session, team, 'undo')}" does that.`);
  });
  output.notice(sentence);
  if (cause !== undefined && cause !== 'budget' && cause !== 'settings') await resumeTeam(team);
  return attendAndFinish(session, team);
}
