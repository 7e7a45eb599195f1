import type { Attachment } from '../team/events';
import { excerpt } from '../team/excerpt';
import { checkGoal, writeToLead } from '../team/goals';
import { LEAD, MODEL_HOST, USER } from '../team/names';
import { Refusal } from '../team/refusal';
import { isHosted, leadOf } from '../team/state';
import { refusalFor } from './access';
import { admit } from './admission';
import type { Team } from './team';
import type { Teams } from './teams';

export interface GoalRequest {
  text: string;
  attachments?: Attachment[];
  /** The chat's model. `muster.defaultModel` comes before it. */
  model?: string;
  /** Start a team even if one is live. */
  newTeam?: boolean;
}

const PROVISIONAL_NAME_LENGTH = 32;

/** Hands a goal to the lead of the current team, or of a new one. A team that the user made gets its lead's model here. */
export async function submitGoal(teams: Teams, { text, attachments = [], model, newTeam }: GoalRequest): Promise<Team> {
  const content = text.trim();
  if (!content)
    throw new Refusal('INVALID_ARGUMENT', 'Say what the team should do, such as "add a --json flag and test it".');
  checkGoal(content, attachments);
  const team = (newTeam ? undefined : teams.current) ?? teams.draft(excerpt(content, PROVISIONAL_NAME_LENGTH), 'user');
  if (team.barrier) throw refusalFor(team.barrier);

  const lead = leadOf(team.state);
  const wished = teams.env.settings().defaultModel ?? model;
  const profile =
    team.state.origin === 'user' || isHosted(lead)
      ? await admit(team, { name: LEAD, host: MODEL_HOST, model: wished ?? lead.profile.model })
      : lead.profile;
  await team.commit(USER, (change) => {
    if (lead.life !== 'live' || profile.model !== lead.profile.model) change.emit({ type: 'member-reseated', profile });
    writeToLead(change, { content, delivery: 'wakeup' }, attachments);
  });
  return team;
}
