import { existsSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainFiles } from '../../../src/app/surroundings';
import { planDelete, planMove, planWrite } from '../../../src/workspace/edits';
import { locate } from '../../../src/workspace/paths';
import { inRealFolder } from '../../../src/workspace/pinned-paths';
import { loadText } from '../../../src/workspace/text-file';
import { filesOf } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';

/** `relink` puts a link to the outside in the place of the folder `docs`, as a command beside a file tool could. */
function folders() {
  const root = scratchFolder({ 'docs/a.txt': 'inside', 'b.txt': 'b' });
  const outside = scratchFolder({ 'a.txt': 'outside' });
  function relink() {
    renameSync(join(root, 'docs'), join(root, 'moved'));
    symlinkSync(outside, join(root, 'docs'));
  }
  return { root, outside, relink, find: (path) => locate(root, '', path) };
}

test.for([
  ['a write', async (find) => planWrite(plainFiles, await find('docs/new.txt'), 'new')],
  ['a write to a new folder', async (find) => planWrite(plainFiles, await find('docs/new/deep/c.txt'), 'new')],
  ['a deletion', async (find) => planDelete(plainFiles, await find('docs/a.txt'))],
  ['a move from there', async (find) => planMove(plainFiles, await find('docs/a.txt'), await find('c.txt'))],
  ['a move to there', async (find) => planMove(plainFiles, await find('b.txt'), await find('docs/b.txt'))],
])('%s is refused if its folder has become a link since it was checked', async ([, plan]) => {
  const { outside, relink, find } = folders();
  const before = filesOf(outside);
  const edit = await plan(find);
  relink();
  await expect(edit.apply()).rejects.toThrow('goes through a symbolic link');
  expect([filesOf(outside), existsSync(join(outside, 'new'))]).toEqual([before, false]);
});

test('a read is refused if its folder has become a link since it was checked', async () => {
  const { relink, find } = folders();
  const place = await find('docs/a.txt');
  expect((await loadText(plainFiles, place)).text).toBe('inside');
  relink();
  await expect(loadText(plainFiles, place)).rejects.toThrow('goes through a symbolic link');
});

test('on Linux, a link that comes in the middle of a write does not redirect it', async () => {
  const { root, outside, relink } = folders();
  await inRealFolder(join(root, 'docs/a.txt'), async (pinned) => {
    relink();
    writeFileSync(pinned, 'written');
  });
  const landedIn = process.platform === 'linux' ? join(root, 'moved') : outside;
  expect(readFileSync(join(landedIn, 'a.txt'), 'utf8')).toBe('written');
});
