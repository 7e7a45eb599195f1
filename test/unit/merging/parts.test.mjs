// Applying only some files of a change, and what becomes of the rest.
import { expect, test } from 'vitest';
import { isPartlyApplied, isUntaken } from '../../../src/team/merging/result';
import { applyChange, checkFiles, previewApply } from '../../../src/app/user-actions/result';
import { commitAll, filesOf, git, writeFiles } from '../../support/repository.mjs';
import { commands, edit, LIST, read, run, withChange, write } from './workshop.mjs';

const pathsIn = (shop) => Object.keys(filesOf(shop.root));
const stored = new Map();
const muster = { memory: { get: (key) => stored.get(key), update: async (key, value) => void stored.set(key, value) } };

async function take(shop, files) {
  const preview = await previewApply(muster, shop.team, undefined, files);
  await applyChange(muster, shop.team, preview.tip, files);
  return preview;
}

test('the chosen files are checked by themselves, and only they are asked about', async () => {
  const settings = { projectCommands: commands({ check: 'test ! -e user || test -e library' }) };
  const shop = await withChange([run('touch user library .envrc')], { settings });
  const { parts } = shop.team.integration;
  expect([shop.state.finalCheck.verdict.outcome, parts.standing(['user'])]).toEqual(['passed', undefined]);

  const checking = checkFiles(shop.team, ['user']);
  expect(parts.standing(['user'])).toBe('checking');
  expect([(await checking).outcome, parts.standing(['user']).outcome]).toEqual(['failed', 'failed']);
  const broken = await previewApply(muster, shop.team, undefined, ['user', '.envrc']);
  expect(broken.doubts).toEqual([expect.stringContaining('The check failed')]);
  expect(broken.changes.filter(({ power }) => power)).toMatchObject([{ path: '.envrc' }]);

  expect(await take(shop, ['library'])).toMatchObject({ doubts: [], verdict: { outcome: 'passed' } });
  expect([pathsIn(shop), await shop.changed()]).toEqual([
    ['library', 'list'],
    ['.envrc', 'user'],
  ]);
  expect(parts.standing(['user'])).toBeUndefined();
  expect((await checkFiles(shop.team, ['user'])).outcome).toBe('passed');

  await shop.pause();
  expect((await previewApply(muster, shop.team, undefined, ['.envrc'])).doubts).toEqual([
    'Unchecked: the team is paused, so the check cannot run on the chosen files.',
  ]);
});

test('a rename goes whole, Undo takes back the last part, and the rest outlasts a restart', async () => {
  let shop = await withChange([run('mv list moved; echo a > a; echo b > "b é"')]);
  await take(shop, ['list']);
  await take(shop, ['b é']);
  expect([pathsIn(shop), shop.state.result.files]).toEqual([['b é', 'moved'], 1]);

  shop = await shop.restart();
  await shop.review.undoApply();
  expect([pathsIn(shop), await shop.changed()]).toEqual([['moved'], ['a', 'b é']]);
  expect((await take(shop, ['a', 'b é'])).verdict).toBeUndefined();
  expect([pathsIn(shop), shop.state.result.base]).toEqual([['a', 'b é', 'moved'], shop.state.result.tip]);
});

test('a file that two tasks changed is no conflict once it is taken, and later work on it still arrives', async () => {
  const shop = await withChange([edit('list', '1', 'one'), write('a', 'a')]);
  await shop.deliver('bob', edit('list', 'one', 'uno'), write('b', 'b'));
  await shop.rest();
  const [first] = shop.state.result.merges;
  await take(shop, ['list']);
  writeFiles(shop.root, { list: `${shop.read('list')}mine\n` });
  commitAll(shop.root);
  await shop.deliver('ann', read('list'), edit('list', 'uno', 'eins'));
  await shop.rest();

  expect([shop.state.openTasks.size, await shop.changed()]).toEqual([0, ['a', 'b', 'list']]);
  expect(isUntaken(shop.state.result, first.to)).toBe(false);
  await shop.review.apply();
  expect(shop.read('list')).toBe(`${LIST.replace('1', 'eins')}mine\n`);
});

test('discarding the rest keeps what was taken, for the team too, and that can still be undone', async () => {
  const shop = await withChange([run('touch a b')], {
    settings: { projectCommands: commands({ check: 'test -e list' }) },
  });
  await take(shop, ['a']);
  await shop.review.discard();
  expect(git(shop.root, 'ls-tree', '--name-only', shop.state.result.tip).trim()).toBe('a\nlist');
  expect(shop.state.finalCheck.verdict.outcome).toBe('passed');

  await shop.review.undoApply();
  writeFiles(shop.root, { mine: '' });
  await shop.review.catchUp();
  expect([pathsIn(shop), await shop.changed()]).toEqual([['list', 'mine'], ['a']]);
});

test('a choice that is empty, unknown, out of date or displaces another file changes nothing', async () => {
  const shop = await withChange([run('rm list; mkdir list; echo x > list/x; touch a')]);
  const { tip } = shop.state.result;
  await expect(shop.review.apply(tip, [])).rejects.toThrow('No file is chosen.');
  await expect(shop.review.apply(tip, ['a', 'b'])).rejects.toThrow('The change does not have b.');
  await expect(shop.review.apply(tip, ['list/x'])).rejects.toThrow('must choose too: list.');
  await shop.deliver('bob', write('b', 'b'));
  await expect(shop.review.apply(tip, ['a'])).rejects.toThrow('no longer the one that you saw');
  expect([pathsIn(shop), shop.read('list')]).toEqual([['list'], LIST]);
});

test('an Apply of a part that is cut short is finished as a part', async () => {
  let shop = await withChange([run('touch a b')]);
  const { team } = shop;
  team.onCommit((events) => events.some(({ type }) => type === 'apply-started') && void team.close());
  await expect(shop.review.apply(undefined, ['a'])).rejects.toThrow('closed');

  shop = await shop.restart();
  await shop.until(({ result }) => result.undo);
  expect([pathsIn(shop), await shop.changed()]).toEqual([['a', 'list'], ['b']]);
  expect(isPartlyApplied(shop.state.result)).toBe(true);
});
