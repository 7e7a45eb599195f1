// `muster run` and `muster resume`.
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { alwaysAllow, unblockTeams } from '../../app/user-actions/lasting-answers';
import { changeModel, sendMessage } from '../../app/user-actions/members';
import { catchUp, checkBranchName } from '../../app/user-actions/result';
import { takeOver } from '../../app/user-actions/storage';
import { giveGoal, pauseTeam, resumeTeam, useOwnSettings } from '../../app/user-actions/teams';
import { checkWritable } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { costNotice } from '../../presentation/notices';
import { settingsText } from '../../presentation/questions/pauses';
import { hasWorkLeft } from '../../team/goals';
import { MODEL_HOST } from '../../team/model/names';
import { messageOf } from '../../team/model/refusal';
import { isGone, leadOf } from '../../team/model/state';
import { attend } from '../attend';
import { detach, finish } from '../ending';
import { UsageError, type ExitCode } from '../exit-codes';
import { checkModel, keepGoalOptions, modelSessionsOf, useGoalOptions } from '../goal-options';
import { progressItems } from '../progress';
import { chosenTeam, type Session } from '../session';

async function readWords(words: string[], file: string | undefined): Promise<string> {
  if (file !== undefined && words.length > 0) throw new UsageError('Give the goal or --file, and not both.');
  const source = file ?? (words.join(' ') === '-' ? '-' : undefined);
  if (source === undefined) return words.join(' ').trim();
  const name = source === '-' ? 'standard input' : source;
  try {
    const bytes = await (source === '-' ? buffer(process.stdin) : readFile(source));
    if (bytes.includes(0)) throw new Error('it is not UTF-8 text');
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).trim();
  } catch (error) {
    throw new UsageError(`The text in ${name} cannot be read: ${messageOf(error)}.`);
  }
}

/** A name that git would refuse is found before anything is spent. */
async function checkBranch({ muster, options: { branch } }: Session): Promise<void> {
  if (branch === undefined) return;
  await checkBranchName(muster, branch).catch((error: unknown) => {
    throw new UsageError(`--branch cannot be used. ${messageOf(error)}`);
  });
}

function showProgress({ muster, options, output }: Session): void {
  muster.onChange(({ team, events = [] }) => {
    if (team.restriction || options.detach) return;
    for (const item of progressItems(team.state, { at: Date.now(), events })) output.progress(item);
  });
}

async function goOn(session: Session, team: Team): Promise<ExitCode> {
  if (session.options.detach && hasWorkLeft(team.state)) return detach(session, team);
  await attend(session, team);
  return finish(session, team);
}

export async function run(session: Session, words: string[]): Promise<ExitCode> {
  const { muster, options, output } = session;
  const text = await readWords(words, options.file);
  if (!text) throw new UsageError('Say what the team should do, as in: muster run "add a --json flag and test it"');
  await checkBranch(session);
  await useGoalOptions(session);
  const host = options.lead?.trim().toLowerCase() ?? MODEL_HOST;
  const model =
    options.model ??
    (host === MODEL_HOST ? (muster.settings().defaultModel ?? (await muster.env.fallbackModel())) : undefined);
  if (model !== undefined) await checkModel(session, model);
  if (model !== undefined && host !== MODEL_HOST)
    output.warn(`--model is for model sessions. The lead runs on the model that ${host} is set to.`);

  showProgress(session);
  const team = await giveGoal(muster, { text, host, template: options.template, newTeam: true });
  if (options.detach) await pauseTeam(team);
  const notice = costNotice(team);
  output.progress({ json: { type: 'started', team: team.id, text: notice }, text: notice });
  await keepGoalOptions(session, team);
  return goOn(session, team);
}

async function checkModels(session: Session, team: Team): Promise<void> {
  const { model } = session.options;
  const available = (await session.muster.env.models.list()).map(({ ref }) => ref);
  const members = modelSessionsOf(team.state).filter((member) => !isGone(member) || member === leadOf(team.state));
  const stranded = members.filter(({ profile }) => !available.includes(profile.model ?? ''));
  if (model === undefined) {
    const [first] = stranded;
    if (first) {
      throw new UsageError(
        `${first.name} runs on ${first.profile.model ?? ''}, which these settings do not have. Name another with --model, or give --settings.`,
      );
    }
    for (const { profile } of members) await checkModel(session, profile.model ?? '');
  } else await checkModel(session, model);
}

/** The members on the lead's model move, and so does each one whose own model cannot be used. */
async function moveToModel({ muster }: Session, team: Team, model: string): Promise<void> {
  const available = (await muster.env.models.list()).map(({ ref }) => ref);
  const leaving = [leadOf(team.state).profile.model, team.state.pause?.model];
  const moving = modelSessionsOf(team.state).filter(
    ({ profile }) => leaving.includes(profile.model) || !available.includes(profile.model ?? ''),
  );
  if (moving.length > 0)
    await changeModel(
      team,
      moving.map(({ name }) => name),
      model,
    );
}

/** It answers the oldest question, or else goes to a member that is held in a loop, or else to the lead. */
async function deliver({ muster }: Session, team: Team, text: string): Promise<void> {
  const [question] = team.state.questions.values();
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
  // All that can refuse comes first, so that a team which runs elsewhere is not taken from there for nothing.
  await checkBranch(session);
  await useGoalOptions(session, found);
  await checkModels(session, found);

  const team = await takeOver(muster, found);
  showProgress(session);
  await keepGoalOptions(session, team);
  if (options.model !== undefined) await moveToModel(session, team, options.model);
  await settleLimits(session, team);
  // The settings may since have come to allow what waits.
  await unblockTeams(muster);
  await alwaysAllow(muster, {});
  if (options.catchUp) await catchUp(team);
  if (message) await deliver(session, team, message);
  const cause = team.state.pause?.cause;
  if (cause !== undefined && cause !== 'budget' && cause !== 'settings') await resumeTeam(team);
  if (options.detach && hasWorkLeft(team.state)) await pauseTeam(team);
  return goOn(session, team);
}
