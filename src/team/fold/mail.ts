import { isQuestion } from '../mail/questions';
import type { Envelope, EventOf } from '../model/events';
import { LEAD, nameKey, USER } from '../model/names';
import { findMessage, inboxOf, known, memberOf, type Message, type TeamState } from '../model/state';
import { record } from './context';
import { noteMail } from './progress';

/**
 * Copies field by field, because with a spread V8 gives each message its own hidden class, which takes more memory than
 * the message's text.
 */
function queuedMessage(envelope: Envelope, sentAt: number, position: number): Message {
  const { id, from, to, subject, content, delivery, replyTo, instruction, afterTurn, choices, isCopy } = envelope;
  const state = 'queued';
  const message: Message = {
    id,
    from,
    to,
    subject,
    content,
    delivery,
    replyTo,
    instruction,
    afterTurn,
    state,
    sentAt,
    position,
  };
  if (choices) message.choices = choices;
  if (isCopy) message.isCopy = isCopy;
  return message;
}

/** Without an `id`, closes all of the member's questions. */
export function closeQuestion({ questions }: TeamState, asker: string, id?: string): void {
  const rest = id === undefined ? [] : (questions.get(asker) ?? []).filter((question) => question.id !== id);
  if (rest.length > 0) questions.set(asker, rest);
  else questions.delete(asker);
}

/**
 * Older journals have no `answers`. In those, any mail from the user closed a member's question, and so did the
 * member's next question.
 */
function noteQuestions(state: TeamState, message: Message, answers: string | null | undefined): void {
  const { from, to } = message;
  if (from === USER && answers !== null) closeQuestion(state, to, answers);
  if (!isQuestion(message)) return;
  const earlier = answers === undefined ? undefined : state.questions.get(from);
  if (earlier) earlier.push(message);
  else state.questions.set(from, [message]);
}

export function storeMessage(state: TeamState, event: EventOf<'message-sent'>, at: number): void {
  const { from, to, delivery } = event.message;
  const inbox = inboxOf(state, to);
  const message = queuedMessage(event.message, at, inbox.all.length);
  state.messages.push(message);
  inbox.all.push(message);
  inbox.queued.add(message);
  noteMail(state, message);

  state.members.get(nameKey(to))?.awaiting.delete(from);
  noteQuestions(state, message, event.answers);
  if (to === LEAD) state.news.mail = true;
  if (delivery === 'quiet') return;
  inbox.wakeups++;
  state.summoned.add(to);
  if (to !== USER) state.members.get(nameKey(from))?.awaiting.add(to);
}

export function deliverMessages(state: TeamState, event: EventOf<'messages-delivered'>): void {
  const { ids, cutAt, typed } = event;
  const member = memberOf(state, event.member);
  const messages = ids.map((id) => advance(state, id, 'delivered'));
  record(member, { kind: 'mail', messages, cutAt });
  if (typed !== undefined) member.typed = { id: typed, turn: member.turn };
}

export function readMessages(state: TeamState, ids: string[]): void {
  for (const id of ids) advance(state, id, 'seen');
}

function advance(state: TeamState, id: string, to: 'delivered' | 'seen'): Message {
  const message = known(findMessage(state, id), id);
  const inbox = inboxOf(state, message.to);
  if (inbox.queued.delete(message) && message.delivery === 'wakeup' && --inbox.wakeups === 0) {
    state.summoned.delete(message.to);
  }
  if (to === 'delivered') inbox.delivered.add(message);
  else inbox.delivered.delete(message);
  message.state = to;
  return message;
}
