import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/project.mjs';
import { agreedValue } from '../../src/app/agreed-settings';
import { READING_COMMANDS } from '../../src/permissions/reading-commands';
import { GUARDED_SETTINGS } from '../../src/permissions/repository-settings';

const { configuration } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).contributes;
const properties = Object.assign({}, ...configuration.map((group) => group.properties));

/** What applies, and whether the user is asked. */
function outcome(key, repository, user, answers = {}) {
  const defaultValue = properties[`muster.${key}`].default;
  const { value = defaultValue, needsAnswer } = agreedValue(key, { user, repository }, defaultValue, answers[key]);
  return [value, needsAnswer];
}

test.for([
  ['permissions', 'auto', undefined],
  ['permissions', 'edit', 'ask'],
  ['permissions', 'sandbox', undefined],
  ['permissions', 'edit', 'sandbox'],
  ['sandbox', { hosts: ['a.test'] }, undefined],
  ['permissions', 'nonsense', 'ask'],
  ['allowedCommands', ['git status', 'curl'], undefined],
  ['tools.disabled', [], ['run_command']],
  ['planApprover', 'lead', undefined],
  ['resume', 'always', undefined],
  ['isolation', 'shared', undefined],
  ['budget.requests', 501, undefined],
  ['budget.cost', null, 5],
  ['budget.tokens', 0, 5],
  ['prices', { 'a/b': { input: 0 } }, undefined],
  ['fallbackModels', ['a/b'], undefined],
  ['check', 'make test', undefined],
  ['check', '', 'npm test'],
  ['hooks', { memberIdle: 'curl' }, undefined],
])("a repository's %s of %j, against the user's %j, waits for an answer", ([key, theirs, users]) => {
  expect(outcome(key, theirs, users)).toEqual([users ?? properties[`muster.${key}`].default, true]);
});

test.for([
  ['permissions', 'ask', undefined],
  ['permissions', 'auto', 'auto'],
  ['allowedCommands', ['git status'], undefined],
  ['tools.disabled', ['subagent'], undefined],
  ['budget.cost', 2, undefined],
  ['maxRunning', 8, undefined],
])("a repository's %s of %j, against the user's %j, applies by itself", ([key, theirs, users]) => {
  expect(outcome(key, theirs, users)).toEqual([theirs, false]);
});

test('an answer holds for the value that it was given on, and for no other', () => {
  const answered = (value, isUsed) => outcome('check', value, undefined, { check: { value: '"make"', isUsed } });
  expect([answered('make', true), answered('make', false)]).toEqual([
    ['make', false],
    ['', false],
  ]);
  expect(answered('make; curl', true)).toEqual(['', true]);
});

test("a repository's sandbox lists are added to the user's once they agree", () => {
  const theirs = { hosts: ['b.test'] };
  const answers = { sandbox: { value: JSON.stringify(theirs), isUsed: true } };
  const [value] = outcome('sandbox', theirs, { hosts: ['a.test'], read: ['~/.npmrc'] }, answers);
  expect(value).toEqual({ hosts: ['a.test', 'b.test'], read: ['~/.npmrc'] });
});

test("every setting is guarded, out of a repository's reach, or known to be harmless", () => {
  const open = Object.entries(properties).filter(
    ([key, { scope }]) => scope !== 'machine' && !GUARDED_SETTINGS.includes(key.slice('muster.'.length)),
  );
  const harmless =
    'providerPriority stallTimeout maxRunning maxTeammates tools.listSynonyms terminal checkTimeout hookTimeout';
  expect(open.map(([key]) => key).sort()).toEqual(
    harmless
      .split(' ')
      .map((key) => `muster.${key}`)
      .sort(),
  );
});

test('the default allow list is the commands that only read', () => {
  expect(properties['muster.allowedCommands'].default).toEqual(READING_COMMANDS);
});
