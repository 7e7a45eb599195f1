// The forms in which a delivery can enter Claude Code.
import type { MailParts } from '../../engine/ports/agent';
import { paragraphs } from '../../team/model/text';
import type { Offer } from './mail-slot';

const SHOWN_LINES = 20;
/** Claude Code moves a hook's text to a file from 10,000 characters on. */
const SHOWN_LENGTH = 8000;

/** Each line of a message is indented, so that none can pass for another's first line. */
function shownText({ messages }: MailParts): string {
  const lines = messages.flatMap(({ from, text }) => {
    const all = text.trimEnd().split(/\r?\n/);
    const more = all.length > SHOWN_LINES ? [`… ${all.length - SHOWN_LINES} more lines`] : [];
    return [`Mail from ${from}:`, ...[...all.slice(0, SHOWN_LINES), ...more].map((line) => `  ${line}`)];
  });
  const whole = lines.map((line) => line.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ')).join('\n');
  return whole.length > SHOWN_LENGTH ? `${whole.slice(0, SHOWN_LENGTH).toWellFormed()}…` : whole;
}

/** Claude Code tells its model that a notification is not the user's input, and shows none of its text. */
export const asNotification = (text: string, parts: MailParts, preface: string | undefined): Offer => ({
  route: 'mail',
  text: paragraphs(preface, text),
  shown: shownText(parts),
  context: '',
});

/** For mail that is all from the user. A plugin may not submit a prompt that would run a command, so a leading slash is hidden. */
export const asPrompt = ({ briefing, messages }: MailParts, preface: string | undefined): Offer => ({
  route: 'prompt',
  text: paragraphs(...messages.map(({ text }) => text.trim())).replace(/^\//, '\u200b/'),
  shown: '',
  context: paragraphs(preface, briefing),
});
