// An agent outside Muster starts and ends its own turns. These rules keep the member's turns in step with the agent's.
import { canDoWithout } from '../attempts/state';
import { pause } from '../budget';
import type { Change } from '../model/change';
import { notify } from '../mail/mailbox';
import { LEAD, MUSTER, USER } from '../model/names';
import { agentClosed, relaunched, undelivered, wasLimited } from '../mail/notices';
import { askAgainForWords, owesWords } from './empty-replies';
import { stopMember } from './roster';
import {
  inboxOf,
  isActive,
  isGone,
  isTalkingToUser,
  isTurnUntouched,
  memberOf,
  nextCallId,
  type Member,
  type Message,
  type OpenCall,
} from '../model/state';
import { dayAndTimeText } from '../model/time-text';
import { endTurn, failMember, interrupt } from './turn-endings';
import { closeCalls } from './turns';

/** The user may have started the turn by typing to the agent, so it is recorded even if the team is paused. */
export function beginAgentTurn(change: Change, member: Member): void {
  if (!change.state.working.has(member)) change.emit({ type: 'turn-started', member: member.name });
}

/** `streamed` is what it has said since its last step, if its driver streams. */
export function endAgentTurn(change: Change, member: Member, streamed: string, closingText: string): void {
  if (!change.state.working.has(member)) return;
  closeCalls(change, member);
  const text = streamed || closingText;
  const isOwing = !text.trim() && owesWords(change.state, member);
  change.emit({ type: 'replied', member: member.name, text, calls: [] });
  endTurn(change, member, closingText);
  if (isOwing) askAgainForWords(change, member);
}

/**
 * The user interrupted the turn in the agent's own interface. If they were talking to the agent, waiting mail is
 * parked, so that it does not start a new turn before they can type.
 */
export function noteEscape(change: Change, member: Member): void {
  if (change.state.working.has(member) && isTalkingToUser(member))
    change.emit({ type: 'mail-parked', member: member.name });
  interrupt(change, member);
}

/** Enters something that the agent does with its own tools into the transcript, as a call that is still open. */
export function openStep(change: Change, member: Member, text: string, title: string): OpenCall | undefined {
  if (!change.state.working.has(member)) return undefined;
  const step = { id: nextCallId(change.state), name: 'step', input: { description: title } };
  change.emit({ type: 'replied', member: member.name, text, calls: [{ ...step, kind: 'step' }] });
  return member.openCalls.at(-1);
}

/**
 * A relaunched agent resumes its session idle, so an unfinished turn needs a message to restart it. Returns the mail to
 * deliver again.
 */
export function noteRelaunch(change: Change, member: Member): Message[] {
  if (!change.state.working.has(member) || isTurnUntouched(member)) return [];
  closeCalls(change, member);
  notify(change, member.name, 'wakeup', relaunched);
  const { delivered } = inboxOf(change.state, member.name);
  const ofThisTurn = member.transcript
    .slice(member.finishedEntries)
    .flatMap((entry) => (entry.kind === 'mail' ? entry.messages : []));
  return ofThisTurn.filter((message) => delivered.has(message));
}

/**
 * Handles a provider's limit by pausing the team, until `resumeAt` if that is given. The turn stays open, and a message
 * restarts the agent when the team resumes.
 */
export function noteLimit(change: Change, member: Member, reason: string, resumeAt?: number): void {
  if (!change.state.working.has(member)) return;
  if (canDoWithout(change.state, member)) {
    failMember(change, member, `It has reached a limit of its provider (${reason}).`);
    return;
  }
  closeCalls(change, member);
  const next =
    resumeAt === undefined
      ? 'Resume the team when the limit has reset.'
      : `The team is paused until its reset, on ${dayAndTimeText(resumeAt)}.`;
  const detail = `${member.name} has reached a limit of its provider (${reason}). ${next}`;
  if (resumeAt !== undefined && isActive(change.state)) change.emit({ type: 'provider-noted', text: detail });
  pause(change, { cause: 'model', detail, resumeAt });
  notify(change, member.name, 'wakeup', wasLimited);
}

/** Handles an agent whose process ended unexpectedly. Without `error`, the user closed it. */
export function loseAgent(change: Change, member: Member, error: string | undefined): void {
  if (member.life !== 'live') return;
  if (error !== undefined) {
    failMember(change, member, error);
    return;
  }
  const freed = stopMember(change, member);
  if (member.name !== LEAD) notify(change, LEAD, 'wakeup', agentClosed(member.name, freed));
}

/**
 * Tells each sender of wakeup mail that it is undelivered. For Muster's own notices, it tells the lead, or the user if
 * the member is the lead.
 */
export function reportUndelivered(change: Change, member: Member, messages: Message[], waitingFor: string): void {
  const inCharge = member.name === LEAD ? USER : LEAD;
  const senders = messages
    .filter(({ delivery }) => delivery === 'wakeup')
    .map(({ from }) => (from === MUSTER ? inCharge : from));
  for (const sender of new Set(senders)) {
    if (sender !== USER && isGone(memberOf(change.state, sender))) continue;
    notify(change, sender, sender === USER ? 'quiet' : 'wakeup', undelivered(member.name, waitingFor));
  }
}
