// Wakeup mail to the user is a question. Each waits until it is answered or dismissed.
import type { Envelope } from '../model/events';
import { USER } from '../model/names';
import { Refusal } from '../model/refusal';
import { findMessage, type Message, type TeamState } from '../model/state';

const MAX_CHOICES = 8;
const MAX_CHOICE_CHARS = 200;

/** Removes duplicates. A button shows the whole text of its choice, so the choices must be few and short. */
export function checkedChoices(given: string[]): string[] | undefined {
  const choices = [...new Set(given.map((choice) => choice.trim()))];
  if (choices.length > MAX_CHOICES || choices.some(({ length }) => length > MAX_CHOICE_CHARS)) {
    const limit = `at most ${MAX_CHOICES} choices, of at most ${MAX_CHOICE_CHARS} characters each`;
    throw new Refusal('INVALID_ARGUMENT', `Give ${limit}. Explain them in the content.`);
  }
  return choices.length > 0 ? choices : undefined;
}

export const isQuestion = ({ to, delivery }: Pick<Envelope, 'to' | 'delivery'>): boolean =>
  to === USER && delivery === 'wakeup';

/** Oldest first. */
export const openQuestionsOf = (state: TeamState, asker: string): Message[] => state.questions.get(asker) ?? [];

/** The question with that id, while it waits. */
export function findQuestion(state: TeamState, id: string): Message | undefined {
  const message = findMessage(state, id);
  return message && openQuestionsOf(state, message.from).includes(message) ? message : undefined;
}

export function waitingQuestion(state: TeamState, id: string): Message {
  const question = findQuestion(state, id);
  if (question) return question;
  throw new Refusal(
    'NOT_FOUND',
    'That question is no longer open. It was answered or dismissed, or the member who asked it has stopped.',
  );
}

/**
 * The question that a message for one member answers: the one that it replies to, or else the member's only one. Quiet
 * mail answers none, since the member would not wake to read it.
 */
export function questionAnsweredBy(
  state: TeamState,
  { from, to, delivery, replyTo }: Pick<Envelope, 'from' | 'to' | 'delivery' | 'replyTo'>,
): string | undefined {
  if (from !== USER || delivery === 'quiet') return undefined;
  const open = openQuestionsOf(state, to);
  if (replyTo !== undefined) return open.find(({ id }) => id === replyTo)?.id;
  return open.length === 1 ? open[0]?.id : undefined;
}
