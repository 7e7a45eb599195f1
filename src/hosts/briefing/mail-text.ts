// Mail as a model reads it.
import { bodyOf } from '../../team/mail/receipts';
import type { Message } from '../../team/model/state';

/** Escapes message tags, so that text cannot close its own message or open another with a false sender. */
export const defuse = (text: string): string => text.replace(/<(?=\s*(?:\/\s*)?message\b)/gi, '&lt;');

/** Joins the non-empty lines and escapes them, because they quote members and files, which must not look like mail. */
export const lines = (...parts: (string | false | undefined)[]): string => defuse(parts.filter(Boolean).join('\n'));

function messageText(message: Message, cutAt: number | undefined): string {
  const { id, from, replyTo } = message;
  const content = bodyOf(message);
  const body =
    cutAt === undefined || content.length <= cutAt
      ? content
      : `${content.slice(0, cutAt).toWellFormed()}\n[Cut here: ${content.length - cutAt} more characters did not fit. Ask the sender to put them in a file.]`;
  const header = `<message id="${id}" from="${from}"${replyTo ? ` reply_to="${replyTo}"` : ''}>`;
  return `${header}\n${defuse(body)}\n</message>`;
}

export const mailText = ({ messages, cutAt }: { messages: Message[]; cutAt?: number }): string =>
  messages.map((message) => messageText(message, cutAt)).join('\n\n');
