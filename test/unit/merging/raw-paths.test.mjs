// Each test puts a link in the place of a folder, as a member's background command could while Muster writes.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeAt, makeParents, removeEmptyTree } from '../../../src/git/raw-paths';
import { erase } from '../../../src/git/worktrees/erase';
import { scratchFolder } from '../../support/rig.mjs';

/** Only Linux can name a file by its open folder. */
const isPinned = process.platform === 'linux';

function folders() {
  const [root, outside] = [scratchFolder({ 'docs/deep/a.txt': '' }), scratchFolder()];
  mkdirSync(join(outside, 'deep'));
  function relink() {
    renameSync(join(root, 'docs'), join(root, 'moved'));
    symlinkSync(outside, join(root, 'docs'));
  }
  return { root, outside, relink };
}

test('a link that comes in the middle of a change does not redirect it', () => {
  const { root, outside, relink } = folders();
  changeAt(root, 'docs/deep/b.txt', (file) => {
    relink();
    writeFileSync(file, '');
  });
  const landed = [join(root, 'moved'), outside].map((folder) => existsSync(join(folder, 'deep/b.txt')));
  expect(landed).toEqual([isPinned, !isPinned]);
});

test.runIf(isPinned).for([
  ['making a folder', (root) => makeParents(root, 'docs/deep/new/c.txt')],
  ['removing a folder', (root) => removeEmptyTree(root, 'docs/deep')],
])('%s stops at a link that has come since the path was looked at', ([, change]) => {
  const { root, outside, relink } = folders();
  relink();
  expect(() => change(root)).toThrow(/ENOTDIR|ELOOP/);
  expect(readdirSync(outside, { recursive: true })).toEqual(['deep']);
});

test('an error names the whole path', () => {
  const { root } = folders();
  expect(() => changeAt(root, 'docs/deep/gone', rmdirSync)).toThrow(join(root, 'docs/deep/gone'));
});

test('erasing a folder or a link leaves what the link leads to', async () => {
  const { root, outside, relink } = folders();
  relink();
  symlinkSync(outside, join(root, 'moved/link'));
  for (const name of ['docs', 'moved', 'missing']) await erase(join(root, name));
  expect([readdirSync(root), readdirSync(outside)]).toEqual([[], ['deep']]);
});
