import type { Allowance } from '../team/budget';
import type { Change } from '../team/model/change';
import type { Attachment, Profile } from '../team/model/events';
import { excerpt } from '../team/model/text';
import { checkGoal, writeToLead } from '../team/goals';
import { LEAD, MODEL_HOST, USER } from '../team/model/names';
import { Refusal } from '../team/model/refusal';
import { isGone, isHosted, leadOf } from '../team/model/state';
import type { GivenImage } from '../workspace/images';
import { attachImages, checkGoalImages } from './goal-images';
import { settingsModel } from './profiles/default-model';
import { checkWritable } from './storage/access';
import { resolveProfile } from './profiles/resolve-profile';
import type { Team } from './team';
import type { Teams } from './teams';

/** Choices for a member on an agent CLI, in that agent's own names. A missing field keeps the agent's setting. */
export type AgentChoice = Pick<Profile, 'model' | 'thinking'>;

export interface GoalRequest {
  text: string;
  attachments?: Attachment[];
  /** PNG, JPEG, GIF or WebP. */
  images?: GivenImage[];
  /** The model selected in the chat. `muster.defaultModel` takes precedence over it. */
  model?: string;
  /** A model that the user has chosen for this team. It takes the place of `muster.defaultModel` there. */
  chosenModel?: string;
  /** The host for the lead, if it is not running yet. The default is a model session. */
  host?: string;
  /** For a lead that is to start on an agent CLI. */
  agent?: AgentChoice;
  /** Limits that take the place of the settings for this team. */
  budget?: Allowance;
  /** The default is the current team, or a new one while an archived team is selected. */
  team?: Team;
  /** Start a team even if one is live. */
  newTeam?: boolean;
}

const PROVISIONAL_NAME_LENGTH = 32;

/** Returns the trimmed text of a goal. Refuses a goal that is empty or too large. */
export function goalText({
  text,
  attachments = [],
  images = [],
}: Pick<GoalRequest, 'text' | 'attachments' | 'images'>): string {
  const content = text.trim();
  if (!content)
    throw new Refusal('INVALID_ARGUMENT', 'Say what the team should do, such as "add a --json flag and test it".');
  checkGoal(content, attachments);
  checkGoalImages(images);
  return content;
}

export const draftFor = (teams: Teams, goal: string): Team =>
  teams.draft(excerpt(goal, PROVISIONAL_NAME_LENGTH), 'user');

/** Hands a goal to the lead of the current team, or of a new one. A team that the user made gets its lead's model here. */
export async function submitGoal(
  teams: Teams,
  request: GoalRequest,
  /** Adds members before the lead gets the goal. They follow its host and model. */
  staff?: (team: Team) => Promise<void>,
): Promise<Team> {
  const {
    text,
    attachments = [],
    images = [],
    model,
    chosenModel,
    host,
    agent,
    budget,
    newTeam,
    team: given,
  } = request;
  const content = goalText({ text, attachments, images });
  const team = given ?? (newTeam ? undefined : teams.forGoal) ?? draftFor(teams, content);
  checkWritable(team);

  const lead = leadOf(team.state);
  const profile =
    team.state.origin === 'user' || isHosted(lead)
      ? await leadProfile(team, { host, model, chosenModel, agent })
      : lead.profile;
  const { defaultModel: setting } = team.env.settings();
  const seatLead = (change: Change): void => {
    if (lead.life !== 'live' || profile.host !== lead.profile.host || profile.model !== lead.profile.model)
      change.emit({ type: 'member-reseated', profile });
    if (chosenModel && setting) change.emit({ type: 'default-model-replaced', setting, model: chosenModel });
    if (budget) change.emit({ type: 'budget-chosen', limits: budget });
  };
  const isSeatedFirst = images.length > 0 || staff !== undefined;
  if (isSeatedFirst) await team.commit(USER, seatLead);
  await staff?.(team);
  const attached = [...attachments, ...(await attachImages(team, images))];
  await team.commit(USER, (change) => {
    if (!isSeatedFirst) seatLead(change);
    writeToLead(change, { content, delivery: 'wakeup' }, attached);
  });
  return team;
}

/** Starts a team whose lead is an agent. The first prompt that the user types into its terminal becomes the goal. */
export async function seatAgentLead(teams: Teams, host: string, agent: AgentChoice = {}): Promise<Team> {
  const team = teams.draft(`${teams.env.hosts.get(host)?.title ?? host} team`, 'user');
  const profile = await resolveProfile(team.env, team.state, { name: LEAD, host, ...agent });
  await team.commit(USER, (change) => change.emit({ type: 'member-reseated', profile }));
  return team;
}

/** Brings a lead that has stopped or failed back as it was, with no goal. */
export async function reseatLead(team: Team): Promise<void> {
  checkWritable(team);
  const lead = leadOf(team.state);
  if (!isGone(lead)) return;
  const profile = await leadProfile(team, {});
  await team.commit(USER, (change) => isGone(lead) && change.emit({ type: 'member-reseated', profile }));
}

/**
 * The lead keeps its host, unless it has stopped or failed and the request names another. A lead that is a model
 * session uses the model that the user chose.
 */
async function leadProfile(
  team: Team,
  {
    host: wishedHost,
    model: chatModel,
    chosenModel,
    agent,
  }: Pick<GoalRequest, 'host' | 'model' | 'chosenModel' | 'agent'>,
): Promise<Profile> {
  const lead = leadOf(team.state);
  const former = isHosted(lead) ? lead.profile.host : MODEL_HOST;
  const host = isHosted(lead) && !isGone(lead) ? former : (wishedHost ?? former);
  if (host === MODEL_HOST) {
    const { defaultModel } = team.env.settings();
    const usual = settingsModel({ defaultModel }, team.state);
    // A model chosen with Change Model applies until `muster.defaultModel` changes.
    const setting = defaultModel && defaultModel === lead.overriddenDefault ? lead.profile.model : usual;
    return resolveProfile(team.env, team.state, {
      name: LEAD,
      host,
      model: chosenModel ?? setting ?? chatModel ?? (former === host ? lead.profile.model : undefined),
    });
  }
  if (isHosted(lead) && lead.life === 'live') return lead.profile;
  const { model, thinking } = { ...(former === host && lead.profile), ...agent };
  return resolveProfile(team.env, team.state, { name: LEAD, host, model, thinking });
}
