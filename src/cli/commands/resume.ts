// `muster resume`.
import { alwaysAllow, unblockTeams } from '../../app/user-actions/lasting-answers';
import { changeModel, sendMessage } from '../../app/user-actions/members';
import { catchUp } from '../../app/user-actions/result';
import { takeOver } from '../../app/user-actions/storage';
import { giveGoal, pauseTeam, resumeTeam, useOwnSettings } from '../../app/user-actions/teams';
import { checkWritable } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { settingsText } from '../../presentation/questions/pauses';
import { hasWorkLeft } from '../../team/goals';
import { isGone, leadOf } from '../../team/model/state';
import { showProgress } from '../attend';
import { attendAndFinish, detach } from '../ending';
import { UsageError, type ExitCode } from '../exit-codes';
import { checkBranch, checkModel, keepGoalOptions, modelSessionsOf, useGoalOptions } from '../goal-options';
import { readWords } from '../goal-text';
import { chosenTeam, type Session } from '../session';

const availableModels = async ({ muster }: Session): Promise<string[]> =>
  (await muster.env.models.list()).map(({ ref }) => ref);

async function checkMembersModels(session: Session, { state }: Team): Promise<void> {
  const available = await availableModels(session);
  for (const member of modelSessionsOf(state).filter((one) => !isGone(one) || one === leadOf(state))) {
    const { model = '' } = member.profile;
    if (!available.includes(model)) {
      throw new UsageError(
        `${member.name} runs on ${model}, which is not available with these settings. Choose another model with --model, or another settings file with --settings.`,
      );
    }
    await checkModel(session, model);
  }
}

/** Moves the members that share the lead's model, and any member whose own model cannot be used. */
async function moveToModel(session: Session, team: Team, model: string): Promise<void> {
  const available = await availableModels(session);
  const leaving = [leadOf(team.state).profile.model, team.state.pause?.model];
  const names = modelSessionsOf(team.state)
    .filter(({ profile }) => leaving.includes(profile.model) || !available.includes(profile.model ?? ''))
    .map(({ name }) => name);
  if (names.length > 0) await changeModel(team, names, model);
}

/**
 * The text answers the oldest question. If there is none, it goes to a member that is paused in a loop, or else to the
 * lead.
 */
async function deliver({ muster }: Session, team: Team, text: string): Promise<void> {
  const [question] = [...team.state.questions.values()].flat().sort((a, b) => a.position - b.position);
  const to = question?.from ?? [...team.state.working].find(({ hold }) => hold !== undefined)?.name;
  if (to === undefined) await giveGoal(muster, { team, text });
  else await sendMessage(muster, team, to, text, { replyTo: question?.id });
}

async function settleLimits({ muster, options, output }: Session, team: Team): Promise<void> {
  if (options.useMySettings) output.notice(await useOwnSettings(muster, team));
  const { tightened = [] } = team.settings();
  if (tightened.length === 0) return;
  const kept = settingsText(tightened).replaceAll('\n', ', ');
  output.notice(`The team keeps its own stricter settings: ${kept}. --use-my-settings replaces them with yours.`);
}

export async function resume(session: Session, words: string[]): Promise<ExitCode> {
  const { muster, options } = session;
  const message = await readWords(words, undefined);
  const found = await chosenTeam(session, { isLive: true });
  if (found.state.archived) checkWritable(found);
  // Validate everything first, so that a team is not taken from another process by a command that then fails.
  await checkBranch(session);
  await useGoalOptions(session, found);
  if (options.model !== undefined) await checkModel(session, options.model);
  else if (message || options.catchUp || hasWorkLeft(found.state)) await checkMembersModels(session, found);

  const team = await takeOver(muster, found);
  showProgress(session);
  await keepGoalOptions(session, team);
  if (options.model !== undefined) await moveToModel(session, team, options.model);
  await settleLimits(session, team);
  // The settings may have changed, and may now allow requests that are waiting.
  await unblockTeams(muster);
  await alwaysAllow(muster, {});
  if (options.catchUp) await catchUp(team);
  if (message) await deliver(session, team, message);
  const cause = team.state.pause?.cause;
  if (cause !== undefined && cause !== 'budget' && cause !== 'settings') await resumeTeam(team);
  if (options.detach && hasWorkLeft(team.state)) {
    await pauseTeam(team);
    return detach(session, team);
  }
  return attendAndFinish(session, team);
}
