import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { codeBlock, inMarkdown, inWidget, oneLine, visible } from '../../src/presentation/plain';

const markdown = new MarkdownIt({ html: true, linkify: true });
const pieces = [
  ...'\\`*_[]()<>|~&#!$-+=.:/ \n1a',
  '```',
  '![x](y)',
  '&amp;',
  '1. ',
  'https://a.example',
  '<b>',
  '\x1b',
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
const holds = (check) => fc.assert(fc.property(hostile, check), { seed: 7, numRuns: 3000 });

test('any text reads as itself in a line of Markdown', () =>
  holds((text) => {
    const plain = markdown.utils.escapeHtml(oneLine(text, 200));
    expect(markdown.render(inMarkdown(text))).toBe(plain && `<p>${plain}</p>\n`);
  }));

test('no text can close its code block', () =>
  holds((text) => {
    expect(markdown.parse(codeBlock(text), {})).toMatchObject([{ type: 'fence', content: `${visible(text)}\n` }]);
  }));

test('links and icons stay text in notifications and quick picks', () => {
  expect(inWidget('[run](command:x) $(check)')).toBe('[run]\u200b(command:x) $\u200b(check)');
});

test('escapes and direction overrides are shown, and line ends and tabs are kept', () => {
  expect(visible('a\x1b[2J\u202eb\r\n\tc\r\x9b')).toBe('a\\u{1b}[2J\\u{202e}b\n\tc\\u{d}\\u{9b}');
});
