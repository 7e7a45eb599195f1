// Starting a team whose members each attempt the whole goal.
import { isInRepository } from '../git/repository';
import { attemptName, checkAttemptCount, startAttempts } from '../team/attempts/start';
import { stopMember } from '../team/members/roster';
import type { Change } from '../team/model/change';
import type { Profile } from '../team/model/events';
import { LEAD, MODEL_HOST, USER } from '../team/model/names';
import { Refusal } from '../team/model/refusal';
import { known, leadOf } from '../team/model/state';
import { attachImages } from './goal-images';
import { draftFor, goalText, type AgentChoice, type GoalRequest } from './goals';
import type { Environment } from './ports/environment';
import { settingsModel } from './profiles/default-model';
import { resolveProfile } from './profiles/resolve-profile';
import type { Team } from './team';
import type { Teams } from './teams';

/** The host and model of one attempt. A missing field takes the value that the goal's lead would have. */
export type AttemptWish = Partial<Pick<Profile, 'host' | 'model' | 'thinking'>>;

export function checkCanAttempt({ settings, workspace }: Pick<Environment, 'settings' | 'workspace'>): void {
  const needs = 'Each attempt needs its own git worktree';
  if (!isInRepository(workspace.root))
    throw new Refusal('NOT_ALLOWED', `${needs}, but this folder is not in a git repository. Run "git init" first.`);
  if (settings().isolation === 'shared')
    throw new Refusal('NOT_ALLOWED', `${needs}, but muster.isolation is "shared". Set it to "auto" first.`);
}

/** Always starts a team. Its lead takes no turn, unless the user writes to it afterwards or the chosen work gets stuck. */
export async function submitAttempts(
  teams: Teams,
  request: Omit<GoalRequest, 'team' | 'newTeam'>,
  attempts: number | AttemptWish[],
): Promise<Team> {
  const { env } = teams;
  const { images = [] } = request;
  const text = goalText(request);
  checkAttemptCount(typeof attempts === 'number' ? attempts : attempts.length);
  checkCanAttempt(env);
  const wishes = typeof attempts === 'number' ? Array.from({ length: attempts }, (): AttemptWish => ({})) : attempts;
  const team = draftFor(teams, text);
  const usualModel = request.chosenModel ?? settingsModel(env.settings(), team.state) ?? request.model;
  const usualHost = request.host ?? MODEL_HOST;

  // One after the other, so that the user is asked only once for a model.
  const profiles: Profile[] = [];
  for (const [index, wish] of wishes.entries()) {
    const host = wish.host ?? (wish.model === undefined ? usualHost : MODEL_HOST);
    const usual: AgentChoice =
      host === MODEL_HOST ? { model: usualModel } : (host === usualHost && request.agent) || {};
    const { model = usual.model, thinking = usual.thinking } = wish;
    profiles.push(await resolveProfile(env, team.state, { name: attemptName(index), host, model, thinking }));
  }
  const lead = await leadProfile(team, profiles, usualHost, usualModel);
  const { defaultModel: setting } = env.settings();
  const seatLead = (change: Change): void => {
    change.emit({ type: 'member-reseated', profile: lead });
    // A lead on an agent would open an idle terminal, so it is stopped. A message to the lead starts it again.
    if (lead.host !== MODEL_HOST) stopMember(change, leadOf(change.state));
  };
  if (images.length > 0) await team.commit(USER, seatLead);
  const attachments = [...(request.attachments ?? []), ...(await attachImages(team, images))];
  await team.commit(USER, (change) => {
    if (images.length === 0) seatLead(change);
    if (request.chosenModel && setting)
      change.emit({ type: 'default-model-replaced', setting, model: request.chosenModel });
    if (request.budget) change.emit({ type: 'budget-chosen', limits: request.budget });
    startAttempts(change, { text, attachments }, profiles);
  });
  return team;
}

/**
 * The judge and the reviewer use the lead's model if the lead is a model session. If that model is unavailable, the
 * lead copies an attempt's profile, so that the attempts can still start.
 */
async function leadProfile(
  { env, state }: Team,
  attempts: Profile[],
  host: string,
  model: string | undefined,
): Promise<Profile> {
  const like = [host, MODEL_HOST].flatMap((wanted) => attempts.filter((profile) => profile.host === wanted));
  const asAttempt = { ...known(like[0] ?? attempts[0], 'an attempt'), name: LEAD };
  if (host !== MODEL_HOST || model === undefined) return asAttempt;
  return resolveProfile(env, state, { name: LEAD, host, model }).catch((error: unknown) => {
    if (error instanceof Refusal) return asAttempt;
    throw error;
  });
}
