// Adding members, writing to them and stopping them. An action that gives a string gives a sentence on what happened.
import type { AgentChoice } from '../../engine/goals';
import { moveMembers } from '../../engine/profiles/model-choice';
import type { Team } from '../../engine/team';
import { modelText, notAppliedText } from '../../presentation/summaries';
import { markRead } from '../../team/mail/receipts';
import { findMember } from '../../team/members/find-member';
import { interrupt } from '../../team/members/turn-endings';
import type { Delivery } from '../../team/model/events';
import { USER, LEAD } from '../../team/model/names';
import { leadOf, type Message, isGone } from '../../team/model/state';
import type { Muster } from '../muster';

export async function spawnTeammate(
  muster: Muster,
  team: Team,
  name: string,
  prompt: string,
  wish: { host?: string; role?: string } & AgentChoice = {},
): Promise<string> {
  await muster.call(team, 'spawn_teammate', { name, ...wish, prompt: prompt.trim() || undefined });
  const member = team.viewOf(findMember(team.state, name));
  const doing = prompt.trim()
    ? 'has its first message. Each request may be billed'
    : 'is idle until it gets mail or a task';
  return `${member.name} runs on ${modelText(member)} and ${doing}. ${notAppliedText(member) ?? ''}`.trim();
}

/** `replyTo` is the id of the question that this answers. */
export async function sendMessage(
  muster: Muster,
  team: Team,
  recipient: string,
  content: string,
  { delivery, replyTo }: { delivery?: Delivery; replyTo?: string } = {},
): Promise<string> {
  await muster.call(team, 'send_message', { recipient, content, delivery, reply_to: replyTo });
  const member = findMember(team.state, recipient);
  if (isGone(member)) return `${member.name} has ${member.life}. The message is kept, and wakes nothing.`;
  if (team.state.pause) return `Queued for ${member.name}. The team is paused.`;
  return delivery === 'quiet' ? `Queued for the next turn of ${member.name}.` : `Sent to ${member.name}.`;
}

export async function broadcast(muster: Muster, team: Team, content: string, delivery?: Delivery): Promise<string> {
  await muster.call(team, 'broadcast_message', { content, delivery });
  const names = team.state.roster.filter((member) => !isGone(member)).map(({ name }) => name);
  return `Sent to ${names.join(', ') || LEAD}.`;
}

/** Does nothing in a team that can only be read. */
export async function markMailRead(team: Team, messages: Message[]): Promise<void> {
  await team.commit(USER, (change) => team.whyReadOnly ?? markRead(change, messages));
}

/** Ends the lead's turn, if it is in one. The others go on. */
export async function interruptLead(team: Team): Promise<void> {
  await team.commit(USER, (change) => interrupt(change, leadOf(change.state)));
}

export const interruptMember = (muster: Muster, team: Team, name: string): Promise<void> =>
  muster.call(team, 'interrupt_agent', { target: name });

export const stopTeammate = (muster: Muster, team: Team, name: string): Promise<void> =>
  muster.call(team, 'process_shutdown_approved', { agent_name: name });

export const restartTeammate = (muster: Muster, team: Team, name: string): Promise<void> =>
  muster.call(team, 'spawn_teammate', { name });

export const killJob = (muster: Muster, team: Team, job: string | undefined): Promise<void> =>
  muster.call(team, 'job_kill', { job_id: job });

export async function changeModel(team: Team, names: string[], model: string): Promise<void> {
  const members = names.map((name) => findMember(team.state, name));
  await moveMembers(team, members, model);
}
