import { expect, test } from 'vitest';
import { addressed, completions } from '../../../webview/inbox/draft';

const names = ['lead', 'joanna', 'Ann', 'שרה'];

test.for([
  ['@', ['lead', 'joanna', 'Ann', 'שרה', '*']],
  ['@an', ['Ann', 'joanna']],
  ['ask @ש', ['שרה']],
  ['ask @ev', []],
  ['me@an', []],
  ['@ann ', []],
])('%j offers %j', ([text, fitting]) => {
  expect(completions(text, text.length, names).fitting).toEqual(fitting);
});

test.for([
  ['@ann hello', { to: ['Ann'], content: 'hello' }],
  [' @ann, hello', { to: ['Ann'], content: 'hello' }],
  ['@ann\nhello', { to: ['Ann'], content: 'hello' }],
  ['@ann @lead, @Ann: hello @joanna', { to: ['Ann', 'lead'], content: 'hello @joanna' }],
  ['@ann @everyone hello', { to: ['*'], content: 'hello' }],
  ['@nmae hello', { to: [], content: 'hello', unknown: 'nmae' }],
  ['@ann @nmae hello', { to: ['Ann'], content: 'hello', unknown: 'nmae' }],
  ['@types/node is old', { to: [], content: '@types/node is old' }],
  ['ask @ann now', { to: [], content: 'ask @ann now' }],
])('%j is %j', ([text, letter]) => {
  expect(addressed(text, names)).toEqual(letter);
});
