// `muster run`.
import { parseAttempts } from '../../app/user-actions/attempts';
import { giveGoal, pauseTeam } from '../../app/user-actions/teams';
import { checkCanAttempt, type AttemptWish } from '../../engine/attempts';
import { costNotice } from '../../presentation/notices';
import { MODEL_HOST } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { showProgress } from '../attend';
import { attendAndFinish, detach } from '../ending';
import { UsageError, type ExitCode } from '../exit-codes';
import { checkBranch, checkModel, chooseRoles, keepGoalOptions, useGoalOptions } from '../goal-options';
import { readImage, readWords } from '../goal-text';
import type { Session } from '../session';

async function checkLead(session: Session, host: string): Promise<void> {
  const { muster, options, output } = session;
  if (host === MODEL_HOST) {
    const model = muster.settings().defaultModel ?? (await muster.env.fallbackModel());
    if (model !== undefined) await checkModel(session, model);
  } else if (options.model !== undefined) {
    await checkModel(session, options.model);
    output.warn(
      `--model applies only to the template's members that do not run in an agent CLI. The lead runs on the model that ${host} is set to.`,
    );
  }
}

/** Called before the goal is read, so that the user does not type a goal only to have this option refused. */
function attemptsOf({ muster, options }: Session): number | AttemptWish[] | undefined {
  if (options.attempts === undefined) return undefined;
  try {
    const attempts = parseAttempts(muster, options.attempts);
    checkCanAttempt(muster.env);
    return attempts;
  } catch (error) {
    throw error instanceof Refusal ? new UsageError(`--attempts cannot be used. ${error.message}`) : error;
  }
}

export async function run(session: Session, words: string[]): Promise<ExitCode> {
  const { muster, options, output } = session;
  const attempts = attemptsOf(session);
  const wishes = Array.isArray(attempts) ? attempts : [];
  const models = wishes.flatMap(({ host = MODEL_HOST, model }) => (host === MODEL_HOST && model) || []);
  const text = await readWords(words, options.file);
  if (!text) throw new UsageError('Say what the team should do, as in: muster run "add a --json flag and test it"');
  const images = await Promise.all((options.image ?? []).map(readImage));
  const host = options.lead?.trim().toLowerCase() ?? MODEL_HOST;
  // If an agent CLI leads, --model names one of that agent's models. With a template, it applies to the template's
  // model sessions instead.
  const agent = host !== MODEL_HOST && options.template === undefined ? { model: options.model } : undefined;
  const forSessions = agent ? { ...session, options: { ...options, model: undefined } } : session;
  await checkBranch(session);
  await useGoalOptions(forSessions, undefined, models);
  for (const model of models) await checkModel(session, model);
  // A list that names every attempt's model or agent needs no default.
  if (wishes.length === 0 || options.model !== undefined) await checkLead(forSessions, host);
  if (options.reviewModel !== undefined) await checkModel(session, options.reviewModel);
  const roles = await chooseRoles(session);

  showProgress(session);
  const goal = { text, images, host, agent, template: options.template, roles, attempts, newTeam: true };
  const team = await giveGoal(muster, goal).catch((error: unknown) => {
    // The template is not there, or the goal is too long.
    throw error instanceof Refusal && ['NOT_FOUND', 'LIMIT'].includes(error.code)
      ? new UsageError(error.message)
      : error;
  });
  if (options.detach) await pauseTeam(team);
  const notice = costNotice(team);
  output.progress({ json: { type: 'started', team: team.id, text: notice }, text: notice });
  await keepGoalOptions(forSessions, team);
  if (options.detach) return detach(session, team);
  return attendAndFinish(session, team);
}
