import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commentOnTask } from '../../../src/team/merging/rework';
import { unnumbered } from '../../support/numbered.mjs';
import { commitAll, filesOf, fingerprint, git, gitStateOf, writeFiles } from '../../support/repository.mjs';
import { edit, LIST, openWorkshop, read, run, withChange, write } from './workshop.mjs';

test('Apply keeps the edits that the user made meanwhile, and their index, and Undo takes back only the change', async () => {
  const command =
    "sed 's/1/one/' list > moved; rm list old; printf '\\0\\377' > binary; chmod +x script; ln -s script link";
  const shop = await withChange([run(command)], { files: { list: `${LIST}6\n7\n8\n`, old: 'old', script: '#!' } });
  writeFiles(shop.root, { list: `${LIST}6\n7\neight\n`, staged: 'mine' });
  git(shop.root, 'add', 'staged');
  const before = fingerprint(shop.root);

  expect(await shop.review.apply()).toBe(5);
  expect(filesOf(shop.root)).toMatchObject({
    binary: expect.stringMatching(/ \0\xff$/),
    script: expect.stringMatching(/^1007/),
    link: expect.stringMatching(/^12\d+ script/),
  });
  expect(Object.keys(filesOf(shop.root))).toEqual(['binary', 'link', 'moved', 'script', 'staged']);
  expect(shop.read('moved')).toBe('one\n2\n3\n4\n5\n6\n7\neight\n');
  expect(before).toMatchObject(gitStateOf(shop.root));
  await expect(shop.review.apply()).rejects.toThrow('no change left to apply');

  writeFiles(shop.root, { later: 'mine too' });
  await shop.review.undoApply();
  rmSync(join(shop.root, 'later'));
  expect(fingerprint(shop.root)).toEqual(before);
  expect(shop.state.result.files).toBe(5);
});

test.for([
  ['a conflicting edit', { list: 'uno\n2\n3\n4\n5\n' }, 'Your own edits conflict with the change in: list'],
  [
    'an ignored file in the way',
    { '.gitignore': 'new', new: 'secret' },
    'Files that git ignores would be overwritten: new.',
  ],
  ['unsaved edits', {}, 'These files have unsaved edits: list'],
])('Apply refuses at %s, and changes nothing', async ([cause, files, message]) => {
  const hasUnsavedChanges = async (file) => cause === 'unsaved edits' && file === join(root, 'list');
  let root = '';
  const shop = await withChange([edit('list', '1', 'one'), write('new/file', 'x')], { editor: { hasUnsavedChanges } });
  ({ root } = shop);
  writeFiles(root, files);
  const before = fingerprint(root);

  await expect(shop.review.apply()).rejects.toThrow(message);
  expect(fingerprint(root)).toEqual(before);
});

test('a second Apply brings only what is new, and not what the user has reverted', async () => {
  const shop = await withChange([write('one', '1')]);
  await shop.review.apply();
  rmSync(join(shop.root, 'one'));
  await shop.deliver('ann', write('two', '2'));
  await shop.review.apply();

  expect(Object.keys(filesOf(shop.root))).toEqual(['list', 'two']);
});

test("a new goal starts from the user's newer files, and keeps the work that was not applied", async () => {
  const shop = await openWorkshop({ files: { list: LIST }, goal: 'first', members: [] });
  await shop.act('lead', edit('list', '1', 'one'));
  await shop.endTurn('lead');
  await shop.rest();
  writeFiles(shop.root, { list: '1\n2\n3\n4\nfive\n' });
  commitAll(shop.root, 'mine');
  await shop.goal('second');

  expect(unnumbered((await shop.act('lead', read('list'), write('two', '2')))[0])).toBe('one\n2\n3\n4\nfive\n');
  await shop.endTurn('lead');
  await shop.rest();
  await shop.review.createBranch(await shop.review.suggestBranch());
  expect(git(shop.root, 'log', '--format=%s', 'muster/crew').split('\n')).toEqual(['second', 'first', 'mine', 'first']);
  expect(git(shop.root, 'branch', '--show-current')).toBe('main');
});

test("unapplied work that conflicts with the user's edits becomes a task, after which it applies", async () => {
  const shop = await withChange([edit('list', '1', 'one'), write('other', 'kept')]);
  writeFiles(shop.root, { list: 'uno\n2\n3\n4\n5\n' });
  await shop.review.catchUp();

  expect(await shop.mailTo('ann')).toContain('conflicts with what the user has changed since: list');
  expect(unnumbered((await shop.act('ann', read('list')))[0])).toMatch(/uno\n={7}\none/);
  await shop.handIn('ann', 'task-2', write('list', 'uno one\n'));
  await shop.rest();
  await shop.review.apply();
  expect([shop.read('list'), shop.read('other')]).toEqual(['uno one\n', 'kept']);
});

test('Discard drops the change for the team too, and waits for a team at work', async () => {
  const shop = await withChange([write('one', '1')]);
  await shop.send('lead', 'bob', 'Think.');
  await expect(shop.review.discard()).rejects.toThrow('still working');
  await shop.endTurn('bob');
  await shop.review.discard();
  await shop.deliver('ann', write('two', '2'));

  expect(await shop.changed()).toEqual(['two']);
  expect(existsSync(join(shop.folderOf('ann'), 'one'))).toBe(false);
});

test.for([
  ['main', 'There is already a branch named main'],
  ['--force', 'cannot be the name of a branch'],
  ['a b; rm', 'cannot be the name of a branch'],
])('Create Branch refuses the name %s', async ([name, message]) => {
  const shop = await withChange([write('one', '1')]);
  await expect(shop.review.createBranch(name)).rejects.toThrow(message);
});

test('a comment goes to the member that wrote the line, and reopens its task', async () => {
  const shop = await withChange([edit('list', '1', 'one')]);
  await shop.deliver('bob', edit('list', '5', 'five'));
  await shop.rest();
  const taskAt = (line) => shop.review.taskAt(shop.state.result.tip, 'list', line);
  expect((await Promise.all([1, 3, 5].map(taskAt))).map(({ id }) => id)).toEqual(['task-1', 'task-2', 'task-2']);

  const task = await taskAt(1);
  await shop.team.commit('user', (change) =>
    commentOnTask(change, task, { path: 'list', line: 1, quote: 'one', text: 'Capitals.' }),
  );
  expect(await shop.mailTo('ann')).toMatch(/at list:1:\n\n {4}one\n\nCapitals\.\ntask-1 is yours and has started/);
  await shop.handIn('ann', 'task-1', read('list'), edit('list', 'one', 'One'));
  await shop.judged('task-1');

  const { from, to } = await shop.review.diff(task);
  expect(await Promise.all([from, to].map(async (side) => String(await shop.review.contentOf(side, 'list'))))).toEqual([
    LIST,
    LIST.replace('1', 'One'),
  ]);
});

test('a team goes on without a conflict from a branch of its own that the user has merged', async () => {
  const shop = await openWorkshop();
  await shop.deliver('ann', edit('a.txt', 'a', 'b'));
  await shop.deliver('bob', edit('a.txt', 'b', 'c'));
  await shop.rest();
  await shop.review.createBranch('result');
  git(shop.root, 'merge', 'result');
  await shop.deliver('ann', write('next', '1'));

  expect([shop.state.tasks.size, await shop.changed()]).toEqual([3, ['next']]);
});
