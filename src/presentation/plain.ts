// Keeps text from users and models from being interpreted as markup. There is one escape function for each kind of
// display.
import { excerpt } from '../team/model/text';

/** Shows control characters and direction overrides, which could hide or reorder what the user reads. */
export const visible = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (char) => `\\u{${char.charCodeAt(0).toString(16)}}`);

export const oneLine = (text: string, length = 100): string => visible(excerpt(text, length));

/** Inline markup, what starts a list, and what turns a bare address into a link. */
const MARKUP = /[\\`*_[\]<>|~&#$@]|^[-+]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi;

/** Shortens the text to one line and escapes it, so that Markdown shows it literally. */
export const inMarkdown = (text: string, length = 200): string => oneLine(text, length).replace(MARKUP, '\\$&');

export const sentenceInMarkdown = (text: string): string => `\n\n${inMarkdown(text, 2000)}\n\n`;

const fenceFor = (text: string): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);

/** A Markdown code block that the text cannot close. */
export const codeBlock = (text: string): string => `${fenceFor(text)}text\n${visible(text)}\n${fenceFor(text)}`;

/** A quotation with each line as inline code. Chat wraps that, and would hide the end of a code block's long line. */
export function wrappedCode(text: string): string {
  const fence = fenceFor(text);
  return visible(text)
    .split('\n')
    .map((line) => `> ${fence} ${line} ${fence}`)
    .join('  \n');
}

/** Notifications and input boxes turn `[text](command:…)` into a link, and quick picks `$(name)` into an icon. */
export const inWidget = (text: string, length = 600): string =>
  oneLine(text, length).replace(/([\]$])\(/g, '$1\u200b(');

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;
