// Repositories whose files pass through the real git-crypt and Git LFS.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ensureProgram } from '../../scripts/prerequisites.mjs';
import { NO_HOOKS } from '../../src/platform/files';
import { commitAll, git, writeFiles } from '../support/repository.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { commands, edit, openWorkshop, run } from '../unit/merging/workshop.mjs';

test.for([
  ['git-crypt', ['crypt', 'init'], 'filter=git-crypt diff=git-crypt', /^\0GITCRYPT/],
  ['git-lfs', ['lfs', 'install', '--local'], 'filter=lfs diff=lfs -text', /^version https:/],
])('with %s, files are whole for members, their git, the check, Apply and Undo', async (row) => {
  const [program, init, attributes, stored] = row;
  ensureProgram(program);
  const root = scratchFolder();
  git(root, 'init');
  git(root, ...init);
  writeFiles(root, { '.gitattributes': `data ${attributes}\n`, data: 'old text\n' });
  commitAll(root);
  const projectCommands = commands({ check: 'grep -q text data' });
  const shop = await openWorkshop({ root, settings: { projectCommands } });
  await shop.add({ owner: 'ann' });
  const outputs = await shop.act(
    'ann',
    run('rm data && git checkout -q data && cat data && git status --short'),
    edit('data', 'old', 'new'),
    run('git add data && git status --short'),
  );
  expect([outputs[0], outputs[2]]).toEqual(['old text\n[exit code 0]', 'M  data\n[exit code 0]']);
  await shop.handIn('ann', 'task-1');
  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
  await shop.deliver('bob', run('cp data seen'));
  await shop.rest();

  expect(shop.inResult('data')).toMatch(stored);
  await shop.review.apply();
  expect(['data', 'seen'].map(shop.read)).toEqual(['new text\n', 'new text\n']);
  await shop.review.undoApply();
  expect([shop.read('data'), git(root, 'status', '--short')]).toEqual(['old text\n', '']);
});

// On Windows, /dev/null is a relative path, as dev/null is here.
test.for([
  ['dev/null', ['.git', '.gitattributes', 'data', 'dev']],
  [NO_HOOKS, ['.git', '.gitattributes', 'data']],
])('Git LFS puts hooks among the files only if the path that turns hooks off is relative: %#', ([path, files]) => {
  ensureProgram('git-lfs');
  const root = scratchFolder({ '.gitattributes': 'data filter=lfs -text\n', data: 'text' });
  git(root, 'init');
  git(root, 'lfs', 'install', '--local');
  git(root, '-c', `core.hooksPath=${path}`, 'add', 'data');
  expect(readdirSync(root).sort()).toEqual(files);
});
