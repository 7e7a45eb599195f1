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
  ['@ann hello', { to: 'Ann', content: 'hello', isAddressed: true }],
  ['@ann, hello', { to: 'Ann', content: 'hello', isAddressed: true }],
  ['@ann\nhello', { to: 'Ann', content: 'hello', isAddressed: true }],
  ['@everyone hello', { to: '*', content: 'hello', isAddressed: true }],
  ['@types/node is old', { content: '@types/node is old' }],
  ['ask @ann now', { content: 'ask @ann now' }],
])('%j is %j', ([text, draft]) => {
  expect(addressed(text, names)).toEqual(draft);
});
