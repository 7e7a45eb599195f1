// An agent outside Muster takes turns of its own. These rules keep its member's in step with them.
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

/** The user may have started it, by typing to the agent. Then it is a fact, even in a paused team. */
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

/** The user has ended its turn in the agent. If they were talking to it, waiting mail does not take the word from them. */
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

/** A new process resumes the agent's session at rest, so a turn that was under way needs a push. Gives the mail to repeat. */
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

/** The turn stays open, with mail that sets the agent going again once the team resumes: by itself at `resumeAt`, if any. */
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

/** The agent's process has ended without Muster asking: by the user's hand, or else with `error`. */
export function loseAgent(change: Change, member: Member, error: string | undefined): void {
  if (member.life !== 'live') return;
  if (error !== undefined) {
    failMember(change, member, error);
    return;
  }
  const freed = stopMember(change, member);
  if (member.name !== LEAD) notify(change, LEAD, 'wakeup', agentClosed(member.name, freed));
}

/** Tells each sender of wakeup mail. For Muster's own notices that is whoever is in charge of the member. */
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
