// Mail as a model reads it.
import { bodyOf } from '../../team/mail/receipts';
import type { Message } from '../../team/model/state';

/** Text cannot close its own message or open another, so the header always names the true sender. */
export const defuse = (text: string): string => text.replace(/<(?=\s*(?:\/\s*)?message\b)/gi, '&lt;');

/** Joins the lines that are there. They hold what members and files have said, which must not pass for mail. */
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
