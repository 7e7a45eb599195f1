// Sending mail.
import { findAddress } from '../members/find-member';
import type { Change } from '../model/change';
import { noteReport } from '../members/report-owed';
import type { Delivery, Envelope } from '../model/events';
import { checkTextSizes, MAX_UNDELIVERED } from '../model/limits';
import { hasAuthority, LEAD, MUSTER, USER } from '../model/names';
import { Refusal, TwofoldRefusal } from '../model/refusal';
import {
  findMessage,
  inboxOf,
  isActive,
  isGone,
  isHosted,
  known,
  memberOf,
  type Message,
  type TeamState,
} from '../model/state';
import { isQuestion, questionAnsweredBy } from './questions';

export interface Letter {
  content: string;
  delivery: Delivery;
  subject?: string;
  replyTo?: string;
  choices?: string[];
}

/** Stores a message with no checks: for mail that the rules themselves send. `answered` is a question's id. */
export function post(change: Change, envelope: Omit<Envelope, 'id'>, answered?: string): Message {
  const id = `msg-${change.state.messages.length + 1}`;
  const answers = envelope.from === USER || isQuestion(envelope) ? (answered ?? null) : undefined;
  change.emit({ type: 'message-sent', message: { id, ...envelope }, answers });
  return known(change.state.messages.at(-1), id);
}

export const notify = (change: Change, to: string, delivery: Delivery, content: string): Message =>
  post(change, { from: MUSTER, to, delivery, content });

/** With `followUp`, a working recipient gets the message only after its current turn. */
export function sendMessage(change: Change, recipient: string, letter: Letter, followUp = false): Message {
  const { state, by } = change;
  const to = findAddress(state, recipient);
  checkLetter(state, letter);
  if (letter.choices && !isQuestion({ to, ...letter }))
    throw new Refusal('INVALID_ARGUMENT', 'Only a question has choices: wakeup mail to "user". Leave them out.');
  checkRoute(state, by, to);
  checkRoom(state, to, letter.delivery);

  const working = [...state.working].find((member) => member.name === to);
  const instruction = hasAuthority(by) && !hasAuthority(to) && letter.delivery === 'wakeup';
  if (hasAuthority(to)) noteReport(change, by);
  const envelope = {
    from: by,
    to,
    ...letter,
    instruction: instruction || undefined,
    afterTurn: followUp ? working?.turn : undefined,
  };
  return post(change, envelope, followUp ? undefined : questionAnsweredBy(state, envelope));
}

export function broadcast(change: Change, letter: Letter): Message[] {
  const { state, by } = change;
  const recipients = state.roster.filter((member) => member.name !== by && !isGone(member));
  checkLetter(state, letter);
  for (const { name } of recipients) checkRoom(state, name, letter.delivery);

  if (recipients.some(({ name }) => name === LEAD)) noteReport(change, by);
  return recipients.map(({ name }) => post(change, { from: by, to: name, ...letter }));
}

function checkLetter(state: TeamState, { content, subject, replyTo }: Letter): void {
  checkTextSizes({ message: content, subject });
  if (replyTo !== undefined && !findMessage(state, replyTo)) {
    throw new TwofoldRefusal('NOT_FOUND', {
      user: 'The message that this replies to does not exist.',
      model: `There is no message "${replyTo}" to reply to. Use the id from its header.`,
    });
  }
}

function checkRoute(state: TeamState, from: string, to: string): void {
  if (from === to)
    throw new TwofoldRefusal('INVALID_ARGUMENT', {
      user: 'You cannot write to yourself. Choose a member.',
      model: `You are ${from}. Name someone else as the recipient.`,
    });
  const parentOf = (name: string): string | undefined =>
    name === USER ? undefined : memberOf(state, name).profile.parent;
  const parent = parentOf(to);
  if (parent === MUSTER && from !== USER)
    throw new Refusal('NOT_ALLOWED', `${to} is an independent judge, so it takes no messages.`);
  if (parent !== undefined && parent !== from && !hasAuthority(from)) {
    throw new Refusal('NOT_ALLOWED', `${to} is a subagent of ${parent}. Write to ${parent} instead.`);
  }
  if (parentOf(from) !== undefined && parentOf(from) !== to && parent !== from) {
    throw new Refusal(
      'NOT_ALLOWED',
      'A subagent can write only to its own subagents. Use report to reach your parent.',
    );
  }
}

function checkRoom(state: TeamState, to: string, delivery: Delivery): void {
  if (to === USER || inboxOf(state, to).queued.size < MAX_UNDELIVERED) return;
  const member = memberOf(state, to);
  if (delivery === 'wakeup' && isActive(state) && isHosted(member) && !isGone(member)) return;
  throw new Refusal('LIMIT', `${to} has 10,000 undelivered messages. It must be woken, or read them, first.`);
}
