// Actions that start, pause and end a team. A returned string is a sentence that says what happened.
import { submitAttempts, type AttemptWish } from '../../engine/attempts';
import { replaceCarriedSettings } from '../../engine/carried-settings';
import { checkGoalImages } from '../../engine/goal-images';
import { submitGoal, type GoalRequest } from '../../engine/goals';
import { checkWritable } from '../../engine/storage/access';
import type { Team } from '../../engine/team';
import { pause, reconsiderPause, resume } from '../../team/budget';
import { checkGoal } from '../../team/goals';
import { MUSTER, USER } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { inboxOf, type TeamState } from '../../team/model/state';
import type { Muster } from '../muster';
import { commitAsUser } from './commit';

export interface GoalWish extends GoalRequest {
  /** The goal goes to a new team with this template's members. */
  template?: string;
  /** Roles that replace those of the template. */
  roles?: { name: string; role: string }[];
  /** Starts a new team with this many separate attempts at the goal, or with one attempt for each entry. */
  attempts?: number | AttemptWish[];
}

/** Hands a goal to a team's lead, or to several attempts. */
export async function giveGoal(muster: Muster, { template, roles, attempts, ...request }: GoalWish): Promise<Team> {
  const teams = await muster.open();
  if (attempts !== undefined && template !== undefined)
    throw new Refusal(
      'INVALID_ARGUMENT',
      'Attempts cannot use a template, because each attempt is made by a single member.',
    );
  if (attempts !== undefined) return submitAttempts(teams, request, attempts);
  if (template === undefined) return submitGoal(teams, request);
  checkGoal(request.text, request.attachments ?? []);
  checkGoalImages(request.images ?? []);
  const team = teams.draft(template, 'user');
  const staff = (): Promise<void> =>
    muster.call(team, 'team_create', { team_name: teams.freeName(template), template, members: roles });
  // Members take their defaults from a lead that the user has chosen, so that lead is set up first.
  if (request.host ?? request.chosenModel) return submitGoal(teams, { ...request, team }, staff);
  await staff();
  return submitGoal(teams, { ...request, team });
}

export async function createTeam(muster: Muster, name: string): Promise<string> {
  const team = (await muster.open()).draft(name, 'user');
  await muster.call(team, 'team_create', { team_name: name });
  return `Created ${team.state.name}. Add teammates to it, or give it a goal.`;
}

/** If the team is in a pause that would end by itself, the user's pause replaces it. */
export async function pauseTeam(team: Team): Promise<string> {
  await commitAsUser(team, (change) => {
    if (change.state.pause?.resumeAt === undefined) pause(change, { cause: 'user' });
    else change.emit({ type: 'team-paused', pause: { cause: 'user' } });
  });
  return `${team.state.name} is paused. Requests and commands that have begun will finish, and nothing new starts.`;
}

export async function pauseAll(muster: Muster): Promise<string[]> {
  await muster.open();
  return Promise.all(
    muster
      .allWritable()
      .filter(({ state }) => !state.pause || state.pause.resumeAt !== undefined)
      .map(pauseTeam),
  );
}

const waitsForProvider = ({ pause, working }: TeamState): boolean =>
  pause?.cause === 'model' || [...working].some(({ retry }) => retry);

/** Also ends every wait for a provider, so that failed requests are retried at once. */
export async function resumeTeam(team: Team): Promise<string> {
  const isRetry = await commitAsUser(team, (change) => {
    const waits = waitsForProvider(change.state);
    if (waits) change.emit({ type: 'retry-requested' });
    resume(change, team.env.settings().budget);
    return waits;
  });
  return `${team.state.name} ${isRetry ? 'is trying its model again now' : 'is active'}.`;
}

/** Unlike `resumeTeam`, this does nothing unless the team is waiting for a provider. */
export async function retryNow(team: Team): Promise<string> {
  return waitsForProvider(team.state) ? resumeTeam(team) : `${team.state.name} is not waiting for a provider.`;
}

/** Replaces the stricter permissions and budgets that the team carries with those of this process. */
export async function useOwnSettings(muster: Muster, team: Team): Promise<string> {
  await commitAsUser(team, (change) => {
    replaceCarriedSettings(change, muster.env);
    reconsiderPause(change, team.settings());
  });
  return `${team.state.name} now has the permissions and budgets of your settings.`;
}

/** Stops everyone and archives the team. Returns Muster's notices on what was left behind, such as saved branches. */
export async function shutDownTeam(muster: Muster, team: Team): Promise<string[]> {
  checkWritable(team);
  const { all: mail } = inboxOf(team.state, USER);
  const known = mail.length;
  await muster.call(team, 'team_shutdown');
  await team.integration.cleared;
  return mail.slice(known).flatMap(({ from, content }) => (from === MUSTER ? [content] : []));
}
