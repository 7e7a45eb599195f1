// What the user can do to a team, from a slash command or its twin in the palette. Each gives a sentence on what happened.
import * as vscode from 'vscode';
import { checkWritable } from '../engine/storage/access';
import type { Team } from '../engine/team';
import { findMember } from '../team/members/find-member';
import { pause, reconsiderPause, resume } from '../team/budget';
import type { Delivery } from '../team/model/events';
import { isBusy } from '../team/merging/state';
import { LEAD, MODEL_HOST, MUSTER, USER } from '../team/model/names';
import { amountText, MEASURES } from '../team/model/spend';
import { inboxOf, isGone, isHosted, leadOf, type TeamState } from '../team/model/state';
import { confirm } from './commands/asking';
import type { Desk } from './desk';
import { placeText } from '../presentation/results';
import { modelText, notAppliedText } from '../presentation/summaries';

function placeNotice(state: TeamState): string {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  return placeText(state) + (first && others.length > 0 ? ` It sees only the first folder, ${first.name}.` : '');
}

/** Said before the first request of every goal. */
export function costNotice({ state, env }: Team): string {
  const lead = leadOf(state);
  if (!isHosted(lead))
    return `${state.name} is led from outside Muster, so this went to its lead as mail. For a team of your own, use /new.`;
  const { host, model } = lead.profile;
  const { budget, prices, permissions } = env.settings();
  const limits = MEASURES.flatMap((measure) => (budget[measure] ? [amountText(measure, budget[measure])] : []));
  const unpriced =
    budget.cost && host === MODEL_HOST && !prices[model ?? '']
      ? ' This model has no price in muster.prices, so the cost budget does not count it.'
      : '';
  const unasked = permissions === 'auto' ? ' Commands run without asking: muster.permissions is "auto".' : '';
  const unmetered = host === MODEL_HOST ? '' : ' A turn of an agent CLI counts as one, however many it makes.';
  return (
    `The lead runs on ${model ?? env.hosts.get(host)?.title ?? host}. The team pauses after ` +
    `${limits.join(' or ')} for this goal, and each request may be billed.${unmetered}${unpriced}${unasked} ` +
    placeNotice(state)
  );
}

export async function createTeam(desk: Desk, name: string): Promise<string> {
  const team = (await desk.open()).draft(name, 'user');
  await desk.call(team, 'team_create', { team_name: name });
  return `Created ${team.state.name}. Add teammates to it, or give it a goal.`;
}

export async function spawnTeammate(
  desk: Desk,
  team: Team,
  name: string,
  prompt: string,
  { host, role }: { host?: string; role?: string } = {},
): Promise<string> {
  await desk.call(team, 'spawn_teammate', { name, host, role, prompt: prompt.trim() || undefined });
  const member = team.viewOf(findMember(team.state, name));
  const doing = prompt.trim()
    ? 'has its first message. Each request may be billed'
    : 'is idle until it gets mail or a task';
  return `${member.name} runs on ${modelText(member)} and ${doing}. ${notAppliedText(member) ?? ''}`.trim();
}

export async function sendMessage(
  desk: Desk,
  team: Team,
  recipient: string,
  content: string,
  { delivery, replyTo }: { delivery?: Delivery; replyTo?: string } = {},
): Promise<string> {
  await desk.call(team, 'send_message', { recipient, content, delivery, reply_to: replyTo });
  const member = findMember(team.state, recipient);
  if (isGone(member)) return `${member.name} has ${member.life}. The message is kept, and wakes nothing.`;
  if (team.state.pause) return `Queued for ${member.name}. The team is paused.`;
  return delivery === 'quiet' ? `Queued for the next turn of ${member.name}.` : `Sent to ${member.name}.`;
}

export async function broadcast(desk: Desk, team: Team, content: string, delivery?: Delivery): Promise<string> {
  await desk.call(team, 'broadcast_message', { content, delivery });
  const names = team.state.roster.filter((member) => !isGone(member)).map(({ name }) => name);
  return `Sent to ${names.join(', ') || LEAD}.`;
}

export const pausable = (teams: Team[]): Team[] =>
  teams.filter(({ whyReadOnly, state }) => !whyReadOnly && !state.pause);

export async function pauseTeam(team: Team): Promise<string> {
  checkWritable(team);
  await team.commit(USER, (change) => pause(change, { cause: 'user' }));
  return `${team.state.name} is paused. Requests and commands that have begun will finish, and nothing new starts.`;
}

export async function resumeTeam(team: Team): Promise<string> {
  checkWritable(team);
  await team.commit(USER, (change) => resume(change, team.env.settings().budget));
  return `${team.state.name} is active.`;
}

/** Resumes the teams that were paused for a budget which has been raised, or for settings which have been answered. */
export async function resumeClearedTeams({ teams, env }: Desk): Promise<void> {
  for (const team of teams?.all().filter(({ whyReadOnly, state }) => !whyReadOnly && state.pause) ?? []) {
    await team.commit(USER, (change) => reconsiderPause(change, env.settings()));
  }
}

export async function shutDownTeam(desk: Desk, team: Team): Promise<string> {
  checkWritable(team);
  const { state, integration } = team;
  const isUnfinished = isBusy(state) || state.openTasks.size > 0;
  const isUnapplied = Boolean(state.result?.files);
  if (isUnfinished || isUnapplied || team !== desk.teams?.selected) {
    const detail = [
      isUnfinished && 'Its work is not finished.',
      'Everyone stops, and the team can then only be read.',
      state.result
        ? 'Its worktrees are removed. Work in them that is not merged is saved as branches.'
        : 'Changed files stay as they are.',
      isUnapplied && 'Its change is not applied yet. You can still do that from the archived team.',
    ];
    await confirm(`Shut down ${state.name}?`, detail.filter(Boolean).join(' '), 'Shut Down');
  }
  const { all: mail } = inboxOf(state, USER);
  const known = mail.length;
  await desk.call(team, 'team_shutdown');
  await integration.cleared;
  const leftBehind = mail.slice(known).flatMap(({ from, content }) => (from === MUSTER ? [content] : []));
  return [`${state.name} is archived. "Muster: Select Team" opens it for reading.`, ...leftBehind].join(' ');
}
