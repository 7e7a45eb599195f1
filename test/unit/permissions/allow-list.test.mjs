import { expect, test } from 'vitest';
import { isAllowed, isPrefix, onlyReads, suggestPrefixes } from '../../../src/permissions/allow-list';
import { READING_COMMANDS } from '../../../src/permissions/reading-commands';

const PREFIXES = [...READING_COMMANDS, 'npm test'];

test.each([
  ['npm test', true],
  [`'npm'  "test" -- --any /thing 2>&1 | tail -20 && git status`, true],
  ['npm test && curl x', false],
  ['npm test\ncurl x', false],
  ['npm test $(x)', false],
  ['npm tests', false],
  ['npm', false],
  ['"npm test"', false],
  ['./npm test', false],
  ['', false],
])('with npm test allowed, %j passes: %s', (line, passes) => expect(isAllowed(line, PREFIXES)).toBe(passes));

test.each(['', ' ', 'a; b', 'a *', 'A=b a', "'a"])('%j is no prefix, and matches nothing', (text) => {
  expect(isPrefix(text)).toBe(false);
  expect(['a', 'a; b', text].filter((line) => isAllowed(line, [text]))).toEqual([]);
});

test("a reading command is held to its flags however it is spelled, and the user's own prefix is not", () => {
  expect(isAllowed('git diff --output=x', [` git  'diff'`])).toBe(false);
  expect(isAllowed('git diff --output=x', ['git diff', 'git'])).toBe(true);
});

test.each([
  ...READING_COMMANDS,
  'git diff --stat main...HEAD -- src "*.ts"',
  'git log ..main | head -n 5 | tail -n +2 | wc -l',
  'git show HEAD~1:src/a..b',
  'ls -la src .',
])('%j only reads', (line) => expect(onlyReads(line)).toBe(true));

test.each(
  Object.entries({
    'another command': ['npm test', 'git push', 'git difftool', 'cat a', 'ls; rm a'],
    "git's own options": ['git -c a=b status', 'git -C a status', 'git -p log'],
    'an unlisted flag': ['git log --help', 'git diff -Oa', 'git diff -pOa', 'git blame -S a b', 'ls -RL', 'tail -f'],
    'a placeholder that runs a program': [
      'git log --format=%+G?',
      "git log '--format=%+G?'",
      "git log '--format=%(describe)'",
    ],
    'a path outside': ['ls /', 'ls ..', 'ls a/../..', 'ls C:/', "ls '..\\a'", "ls '.. '", 'git show HEAD:../a'],
    'a file for a filter': ['head a', 'head 5', 'tail -n 5 a', 'wc -l a', 'wc --files0-from=a'],
  }),
)('%s is more than reading', (_, lines) => expect(lines.filter(onlyReads)).toEqual([]));

test.each([
  ['git status', []],
  ['npm test -- x', ['npm test']],
  ['npm run build --watch', ['npm run build']],
  ['npm run --silent build', ['npm run --silent build']],
  ['node --test a.js && node --test b.js; git status', ['node --test']],
  ['node --test-reporter=x a.js', ['node --test-reporter=x a.js']],
  ['python3 -m pytest -x 2>&1 | tail -5', ['python3 -m pytest', 'tail']],
  ['npx anything x', ['npx anything x']],
  ['rm -rf x', ['rm -rf x']],
  [`bash -c "a 'b'; c"`, [`bash -c 'a '"'"'b'"'"'; c'`]],
  ['git diff --stat', ['git diff']],
  ['git diff --output=x', ['git diff --output=x']],
])('for %j the suggestion is %j, which allows it', (line, suggestion) => {
  expect(suggestPrefixes(line, ['git status'])).toEqual(suggestion);
  expect(suggestion.every(isPrefix)).toBe(true);
  expect(isAllowed(line, ['git status', ...suggestion])).toBe(true);
});

test('nothing is suggested for a line that is not certain', () =>
  expect(suggestPrefixes('npm test > a', [])).toBeUndefined());
