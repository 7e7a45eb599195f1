// Actions that add members, write to them and stop them. A returned string is a sentence that says what happened.
import type { AgentChoice } from '../../engine/goals';
import { moveMembers } from '../../engine/profiles/model-choice';
import type { Team } from '../../engine/team';
import { count } from '../../presentation/plain';
import { modelText, notAppliedText } from '../../presentation/summaries';
import { writeTo } from '../../team/goals';
import { findQuestion, openQuestionsOf, waitingQuestion } from '../../team/mail/questions';
import { markRead } from '../../team/mail/receipts';
import { findMember } from '../../team/members/find-member';
import { interrupt } from '../../team/members/turn-endings';
import type { Delivery } from '../../team/model/events';
import { USER, LEAD, nameKey } from '../../team/model/names';
import { Refusal } from '../../team/model/refusal';
import { leadOf, type Member, type Message, isGone } from '../../team/model/state';
import type { Muster } from '../muster';
import { commitAsUser } from './commit';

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
    ? 'has been sent its first message. Each model request may be billed'
    : 'is idle until it gets a message or a task';
  return `${member.name} runs on ${modelText(member)} and ${doing}. ${notAppliedText(member) ?? ''}`.trim();
}

interface Sending {
  delivery?: Delivery;
  /** The id of a message, such as the question that this answers. */
  replyTo?: string;
}

function receiptText({ state }: Team, member: Member, delivery: Delivery | undefined, isAnswer: boolean): string {
  const { name } = member;
  if (isGone(member))
    return `${name} has ${member.life}. The message is kept, but it will not be read until you bring that member back.`;
  if (state.pause) return `Queued for ${name}. The team is paused.`;
  return delivery === 'quiet'
    ? `Queued for the next turn of ${name}.`
    : `Sent to ${name}${isAnswer ? ', as the answer' : ''}.`;
}

export async function sendMessage(
  muster: Muster,
  team: Team,
  recipient: string,
  content: string,
  { delivery, replyTo }: Sending = {},
): Promise<string> {
  const { state } = team;
  const asked = [...openQuestionsOf(state, state.members.get(nameKey(recipient))?.name ?? recipient)];
  await muster.call(team, 'send_message', { recipient, content, delivery, reply_to: replyTo });
  const member = findMember(state, recipient);
  const left = asked.filter(({ id }) => findQuestion(state, id)).length;
  const receipt = receiptText(team, member, delivery, left < asked.length);
  if (left === 0) return receipt;
  return `${receipt} ${count(left, 'question')} of ${member.name} still ${left === 1 ? 'waits' : 'wait'} for a reply.`;
}

/** If one of the names is unknown, the message is sent to nobody. */
export async function sendToEach(
  muster: Muster,
  team: Team,
  recipients: string[],
  content: string,
  options: Sending,
): Promise<string> {
  const names = new Set(recipients.map((recipient) => findMember(team.state, recipient).name));
  const receipts: string[] = [];
  for (const name of names) receipts.push(await sendMessage(muster, team, name, content, options));
  return receipts.join(' ');
}

/** Refuses a question that is no longer open, because its button may still be on the screen. */
export async function answerQuestion(team: Team, id: string, content: string): Promise<string> {
  if (!content.trim()) throw new Refusal('INVALID_ARGUMENT', 'An answer cannot be empty. The question is still open.');
  const { to } = await commitAsUser(team, (change) => {
    const { from } = waitingQuestion(change.state, id);
    return writeTo(change, from, { content, delivery: 'wakeup', replyTo: id });
  });
  return receiptText(team, findMember(team.state, to), 'wakeup', true);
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
