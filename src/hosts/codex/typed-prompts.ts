// Telling the user's messages in a thread from Muster's. Only clients with the app-server's token can name a message.
import { randomUUID } from 'node:crypto';
import type { TypedPrompt } from '../../team/members/typed-prompts';
import type { Item } from './protocol';

/** The relay puts this in front of the id of each message that comes from the terminal interface. */
const TYPED = 'typed-';

export const markAsTyped = (id: string | null | undefined): string => `${TYPED}${id ?? randomUUID()}`;

/**
 * Removes the marks, because the interface recognises its messages by the ids that it gave them. Message text cannot
 * match, since its quotes are escaped.
 */
export const withoutMarks = (json: string): string => json.replaceAll(`"clientId":"${TYPED}`, '"clientId":"');

export function typedPromptOf({ type, clientId: id, content = [] }: Item): TypedPrompt | undefined {
  if (type !== 'userMessage' || !id?.startsWith(TYPED)) return undefined;
  return { id, text: content.flatMap(({ text }) => text ?? []).join('\n') };
}
