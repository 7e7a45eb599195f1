// What Apply writes, and what becomes of a change that the user has seen, branched, applied or discarded.
import { chmodSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, filesOf, git, writeFiles } from '../../support/repository.mjs';
import { edit, LIST, read, run, withChange, write } from './workshop.mjs';

const pathsIn = (shop) => Object.keys(filesOf(shop.root));

async function shutDown(shop) {
  const { team } = shop;
  await shop.ok('team_shutdown');
  await team.integration.cleared;
  await expect.poll(() => team.restriction).toEqual({ kind: 'archived' });
  return team;
}

test("a folder that the team renames leaves the user's new file where it is, and modes as they are", async () => {
  const files = { 'old/a': LIST, 'old/b': 'b', list: LIST };
  const shop = await withChange([run('mv old new; echo 6 >> list')], { files });
  writeFiles(shop.root, { 'old/mine': 'mine', list: `0\n${LIST}` });
  chmodSync(join(shop.root, 'old/a'), 0o600);
  await shop.review.catchUp();
  expect(await shop.changed()).toEqual(['list', 'new/a', 'new/b']);

  writeFiles(shop.root, { list: `zero\n${LIST}` });
  await shop.review.apply();
  expect(pathsIn(shop)).toEqual(['list', 'new/a', 'new/b', 'old/mine']);
  expect(statSync(join(shop.root, 'new/a')).mode & 0o777).toBe(0o600);

  writeFiles(shop.root, { 'new/later': 'later', list: `nil\n${LIST}6\n` });
  await shop.review.undoApply();
  expect(pathsIn(shop)).toEqual(['list', 'new/later', 'old/a', 'old/b', 'old/mine']);
});

test('Undo takes back an ignored file that was added by force, also where the user has edited another', async () => {
  const calls = [edit('list', '1', 'one'), run('echo x > forced && git add -f forced')];
  const shop = await withChange(calls, { files: { list: LIST, '.gitignore': 'forced\n' } });
  await shop.review.apply();
  writeFiles(shop.root, { list: `${shop.read('list')}mine\n` });
  await shop.review.undoApply();

  expect([pathsIn(shop), shop.read('list')]).toEqual([['.gitignore', 'list'], `${LIST}mine\n`]);
});

test('an applied file that was added by force is in the next base, unless the user has changed it', async () => {
  const command = 'echo 1 > a.local; echo 2 > b.local; git add -f *.local';
  const shop = await withChange([run(command)], { files: { '.gitignore': '*.local\n' } });
  await shop.review.apply();
  writeFiles(shop.root, { 'b.local': 'secret\n' });
  await shop.deliver('bob', run('cat *.local > seen'));

  expect(shop.inResult('seen')).toBe('1');
});

test('a file that is saved while Apply is under way stays, and Apply says so', async () => {
  let save = () => {};
  const editor = { hasUnsavedChanges: async () => (save(), false) };
  const shop = await withChange([write('added', 'new'), edit('list', '1', 'one')], { editor });
  save = () => writeFileSync(join(shop.root, 'list'), `${LIST}mine\n`);
  await expect(shop.review.apply()).rejects.toThrow('edited meanwhile, and are left as they are: list.');
  expect([pathsIn(shop), shop.read('list')]).toEqual([['list'], `${LIST}mine\n`]);

  save = () => {};
  await shop.review.apply();
  expect(shop.read('list')).toBe('one\n2\n3\n4\n5\nmine\n');
});

test('only what the latest write displaced is kept, until the team is deleted', async () => {
  const shop = await withChange([edit('list', '1', 'one')]);
  const kept = join(shop.root, '.git/muster', shop.state.id);
  await shop.review.apply();
  await shop.review.undoApply();
  await shop.review.apply();
  const writes = readdirSync(kept).filter((name) => name.startsWith('apply-'));
  expect(writes.map((name) => Object.values(filesOf(join(kept, name, 'old'))))).toEqual([[`100644 ${LIST}`]]);

  await shop.teams.delete(await shutDown(shop));
  expect(existsSync(kept)).toBe(false);
});

test('the review describes a file that is binary, large or a submodule', async () => {
  const shop = await withChange([run("printf 'a\\0' > binary; yes | head -c 11000000 > large; echo text > text")]);
  const shown = async (path, revision = shop.state.result.tip) =>
    String(await shop.review.shownContentOf(revision, path));
  expect(await Promise.all(['binary', 'large', 'text'].map((path) => shown(path)))).toEqual([
    expect.stringMatching(/^Binary file, 2 bytes \(\w{12}\)$/),
    expect.stringMatching(/^Large file, 11,000,000 bytes/),
    'text\n',
  ]);

  const head = git(shop.root, 'rev-parse', 'HEAD');
  git(shop.root, 'update-index', '--add', '--cacheinfo', `160000,${head},module`);
  expect(await shown('module', git(shop.root, 'write-tree'))).toBe(`Submodule at commit ${head}`);
});

test("a change that was seen stays the same on the user's newer files, and not with more work", async () => {
  const shop = await withChange([write('one', '1')]);
  const first = shop.state.result.tip;
  await shop.deliver('bob', write('two', '2'));
  await shop.rest();
  const tips = [];
  for (const mine of ['a', 'b']) {
    tips.push(shop.state.result.tip);
    writeFiles(shop.root, { mine });
    await shop.review.catchUp();
  }
  const tasks = await Promise.all(
    tips.flatMap((tip) => ['one', 'two'].map((path) => shop.review.taskAt(tip, path, 1))),
  );
  expect(tasks.map(({ id }) => id)).toEqual(['task-1', 'task-2', 'task-1', 'task-2']);

  await expect(shop.review.apply(first)).rejects.toThrow('no longer the one that you saw');
  expect(pathsIn(shop)).toEqual(['list', 'mine']);
  expect(await shop.review.apply(tips[0])).toBe(2);
});

test('a switch of branch is noticed, until the team starts from the new one', async () => {
  const shop = await withChange([write('one', '1')]);
  expect(await shop.review.branchSwitch()).toBeUndefined();
  git(shop.root, 'switch', '--create', 'other');
  expect(await shop.review.branchSwitch()).toEqual({ from: 'main', to: 'other' });
  await shop.review.catchUp();
  expect(await shop.review.branchSwitch()).toBeUndefined();
});

const WAYS_TO_TAKE = {
  merged: (root) => git(root, 'merge', '--no-edit', 'result'),
  squashed: (root) => (git(root, 'merge', '--squash', 'result'), commitAll(root, 'squashed')),
  picked: (root) => git(root, 'cherry-pick', '..result'),
};

function takeAndRework({ root }, way) {
  writeFiles(root, { mine: 'mine' });
  commitAll(root, 'mine');
  WAYS_TO_TAKE[way](root);
  git(root, 'mv', 'one', 'renamed');
  writeFiles(root, { list: 'uno\n2\n3\n4\n5\n' });
}

test.for(Object.keys(WAYS_TO_TAKE))('work that the user has %s, renamed and edited does not come back', async (way) => {
  const shop = await withChange([write('one', '1'), edit('list', '1', 'one')]);
  await shop.review.createBranch('result');
  writeFiles(shop.root, { early: 'early' });
  await shop.deliver('bob', write('later', '2'));
  await shop.rest();
  takeAndRework(shop, way);
  await shop.review.catchUp();

  expect([shop.state.tasks.size, await shop.changed()]).toEqual([2, ['later']]);
});

test('Apply leaves out what the user has merged already', async () => {
  const shop = await withChange([write('one', '1'), edit('list', '1', 'one')]);
  await shop.review.createBranch('result');
  takeAndRework(shop, 'merged');
  const before = filesOf(shop.root);

  expect(await shop.review.apply()).toBe(0);
  expect([filesOf(shop.root), shop.state.result.files]).toEqual([before, 0]);
});

test.for(['at once', 'after the team has started from newer files'])(
  'a change that was applied, committed and undone can be applied again %s',
  async (when) => {
    const shop = await withChange([write('one', '1')]);
    await shop.review.apply();
    commitAll(shop.root, 'applied');
    await shop.review.undoApply();
    commitAll(shop.root, 'undone');
    if (when !== 'at once') await shop.review.catchUp();

    expect(await shop.review.apply()).toBe(1);
    expect(pathsIn(shop)).toContain('one');
  },
);

test('Create Branch is refused after Discard', async () => {
  const shop = await withChange([write('one', '1')]);
  await shop.review.discard();

  await expect(shop.review.createBranch('result')).rejects.toThrow('You have discarded its change');
  expect(git(shop.root, 'branch', '--list', 'result')).toBe('');
});

test("beside a branch named muster the team's branches get other names, and all are listed", async () => {
  const shop = await withChange([write('one', '1')]);
  git(shop.root, 'branch', 'muster');
  await expect(shop.review.createBranch('muster/crew')).rejects.toThrow('beside your branch muster. Choose another');
  await shop.review.createBranch(await shop.review.suggestBranch());
  await shop.review.createBranch('own-name');
  await shop.add({ owner: 'bob' });
  await shop.act('bob', read('list'), write('unmerged', '2'));
  const folder = shop.folderOf('bob');
  const { integration } = await shutDown(shop);

  expect(await integration.review.branches()).toEqual(['muster-crew', 'muster-crew-task-2', 'own-name']);
  expect(existsSync(folder)).toBe(false);
});

test('an archived team keeps its Undo, and remembers what is applied across a restart', async () => {
  let shop = await withChange([write('one', '1')]);
  await shop.review.apply();
  let team = await shutDown(shop);
  await team.integration.review.undoApply();
  expect([pathsIn(shop), team.state.result.files]).toEqual([['list'], 1]);

  shop = await shop.restart();
  await (await shop.teams.find(team.id)).integration.review.apply();
  shop = await shop.restart();
  expect(shop.teams.all()).toEqual([]);
  team = await shop.teams.find(team.id);
  expect([pathsIn(shop), team.state.result.files]).toEqual([['list', 'one'], 0]);
});
