import {
  appendFileSync,
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finishWrite, stageWrite } from '../../../src/git/writing/file-writes';
import { Git } from '../../../src/git/git';
import { retryWhileHeld, retryWhileHeldSync } from '../../../src/workspace/held-files';
import { commitAll, filesOf, git, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { planWrite } from '../../support/writes.mjs';

const LONG = 'one\ntwo\nthree\nfour\nfive\nsix\n';
const repository = (files) => initRepository(scratchFolder(files));
const remove = (folder, ...paths) => paths.forEach((path) => rmSync(join(folder, path), { recursive: true }));
const read = (folder, path) => readFileSync(join(folder, path), 'utf8');
const modeOf = (folder, path) => statSync(join(folder, path)).mode & 0o777;

async function complete({ git, write }, options) {
  await stageWrite(git, { ...write, ...options });
  expect(await finishWrite(git.folder, options?.folder ?? write.folder)).toEqual({ outcome: 'finished' });
}

const undo = (plan) => {
  const { from, to, folder } = plan.write;
  return complete(plan, { from: to, to: from, folder: `${folder}-undo`, undoes: folder });
};

function swapKinds(copy) {
  remove(copy, 'file', 'folder', 'gone');
  writeFiles(copy, { 'file/inner': 'inner', folder: 'now a file', edited: 'new', 'deep/er/new': 'new' });
  symlinkSync('edited', join(copy, 'link'));
}
const KINDS = { file: 'file', 'folder/a/b': 'b', 'gone/a/b': 'gone', edited: 'old', last: 'last' };

test('folders that a write has removed come back with their modes', async () => {
  const root = repository(KINDS);
  chmodSync(join(root, 'gone'), 0o700);
  chmodSync(join(root, 'folder/a'), 0o775);
  const plan = planWrite(root, swapKinds);
  await complete(plan);
  await undo(plan);

  expect([modeOf(root, 'gone'), modeOf(root, 'folder/a')]).toEqual([0o700, 0o775]);
});

test('staging changes no file, and finishing turns files into folders and folders into files', async () => {
  const root = repository(KINDS);
  const before = filesOf(root);
  const { git, write, wanted } = planWrite(root, swapKinds);
  expect(await finishWrite(root, write.folder)).toBeUndefined();
  await stageWrite(git, write);
  expect(filesOf(root)).toEqual(before);

  expect(await finishWrite(root, write.folder)).toEqual({ outcome: 'finished' });
  expect(filesOf(root)).toEqual(wanted);
  expect(existsSync(join(root, 'gone'))).toBe(false);
  writeFiles(root, { edited: 'mine' });
  expect(await finishWrite(root, write.folder)).toEqual({ outcome: 'finished' });
  expect(read(root, 'edited')).toBe('mine');
});

test.for(['last', 'new'])(
  'a file named %s that is written after staging stays, and the rest is taken back',
  async (path) => {
    const root = repository(KINDS);
    const { git, write } = planWrite(root, (copy) => (swapKinds(copy), writeFiles(copy, { last: 'x', new: 'x' })));
    await stageWrite(git, write);
    appendFileSync(join(root, path), 'mine');
    const before = filesOf(root);

    for (let call = 0; call < 2; call++) {
      expect(await finishWrite(root, write.folder)).toEqual({ outcome: 'rolled-back', edited: [path] });
      expect(filesOf(root)).toEqual(before);
    }
    expect(existsSync(join(root, 'deep'))).toBe(false);
  },
);

test('a file that no longer holds the old tree is refused, and nothing is left behind', async () => {
  const root = repository({ a: 'old' });
  const { git, write } = planWrite(root, (copy) => writeFiles(copy, { a: 'new' }));
  writeFiles(root, { a: 'own' });

  await expect(stageWrite(git, write)).rejects.toThrow('edited just now: a.');
  expect(existsSync(write.folder)).toBe(false);
});

test('a link that becomes a folder is replaced, and nothing behind it is touched', async () => {
  const [root, outside] = [repository({}), scratchFolder({ 'config.json': 'outside' })];
  symlinkSync(outside, join(root, 'shared'));
  commitAll(root);
  const plan = planWrite(root, (copy) => (remove(copy, 'shared'), writeFiles(copy, { 'shared/config.json': '{}' })));
  await complete(plan);

  expect(filesOf(root)).toEqual(plan.wanted);
  expect(read(outside, 'config.json')).toBe('outside');
});

test('a folder that is swapped for a link after staging is not followed', async () => {
  const root = repository({ 'dir/edited': 'old', 'dir/removed': 'gone' });
  const { git, write } = planWrite(root, (copy) => (remove(copy, 'dir'), writeFiles(copy, { 'dir/edited': 'new' })));
  await stageWrite(git, write);
  const outside = join(scratchFolder(), 'dir');
  renameSync(join(root, 'dir'), outside);
  symlinkSync(outside, join(root, 'dir'));
  const before = filesOf(outside);

  expect(await finishWrite(root, write.folder)).toMatchObject({ outcome: 'rolled-back' });
  expect(filesOf(outside)).toEqual(before);
});

test('what is in the way is refused, or on request displaced and kept', async () => {
  const [root, outside] = [repository({}), scratchFolder({ new: 'outside' })];
  const plan = planWrite(root, (copy) => writeFiles(copy, { file: '1', folder: '2', 'link/new': '3' }));
  writeFiles(root, { file: 'mine', 'folder/inner': 'mine too' });
  symlinkSync(outside, join(root, 'link'));
  await expect(stageWrite(plan.git, plan.write)).rejects.toMatchObject({ paths: ['file', 'folder/inner', 'link'] });
  const displaced = Object.values(filesOf(root));
  await complete(plan, { displace: true });

  expect(filesOf(root)).toEqual(plan.wanted);
  expect(Object.values(filesOf(join(plan.write.folder, 'old')))).toEqual(displaced);
  expect(read(outside, 'new')).toBe('outside');
});

test('a file keeps its mode when it is edited, renamed, made executable, or deleted and brought back', async () => {
  const root = repository({ edited: 'old', renamed: LONG, script: '#!', deleted: 'secret' });
  const plan = planWrite(root, (copy) => {
    remove(copy, 'renamed', 'deleted');
    writeFiles(copy, { edited: 'new', moved: `${LONG}seven\n` });
    chmodSync(join(copy, 'script'), 0o755);
  });
  for (const path of Object.keys(filesOf(root))) chmodSync(join(root, path), 0o600);
  const before = filesOf(root);
  await complete(plan);
  expect(['edited', 'moved', 'script'].map((path) => modeOf(root, path))).toEqual([0o600, 0o600, 0o700]);

  await undo(plan);
  expect(filesOf(root)).toEqual(before);
});

test('a file keeps its line ends, and undoing gives back bytes that git does not hold', async () => {
  const files = { crlf: 'a\r\nb\r\n', lf: 'a\nb\n', mixed: 'a\r\nb\n' };
  const root = repository({ '.gitattributes': '* text eol=crlf\n', ...files });
  const before = filesOf(root);
  const plan = planWrite(root, (copy) => writeFiles(copy, { crlf: 'c\n', lf: 'c\n', mixed: 'c\n' }));
  await complete(plan);
  expect(Object.keys(files).map((path) => read(root, path))).toEqual(['c\r\n', 'c\n', 'c\r\n']);

  await undo(plan);
  expect(filesOf(root)).toEqual(before);
});

test('files are written by the attributes that come with them', async () => {
  const root = repository({ '.gitattributes': '*.bat text eol=lf\n' });
  await complete(
    planWrite(root, (copy) => writeFiles(copy, { '.gitattributes': '*.bat text eol=crlf\n', 'a.bat': 'a\n' })),
  );

  expect(read(root, 'a.bat')).toBe('a\r\n');
});

test('a file that was committed against its attributes does not count as edited', async () => {
  const root = repository({ a: 'old\r\n' });
  const plan = planWrite(root, (copy) => writeFiles(copy, { a: 'new\r\n' }));
  writeFiles(root, { '.git/info/attributes': 'a text\n' });
  await complete(plan);

  expect(read(root, 'a')).toBe('new\r\n');
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is written as it is', async () => {
  const root = repository({});
  const name = Buffer.from('caf\xe9', 'latin1');
  const file = Buffer.concat([Buffer.from(`${root}/`), name]);
  writeFileSync(file, 'text');
  commitAll(root);
  git(root, 'reset', '--hard', 'HEAD~');
  await complete({ git: new Git(root), write: { from: 'HEAD', to: 'ORIG_HEAD', folder: join(root, '.git/write') } });

  expect(readdirSync(root, 'buffer')).toContainEqual(name);
});

test.for([retryWhileHeld, retryWhileHeldSync])('%o tries again on Windows alone', async (retry) => {
  const attempts = async (platform) => {
    let count = 0;
    const attempt = () => {
      if (++count < 3) throw Object.assign(new Error('held'), { code: 'EPERM' });
      return count;
    };
    return retry(attempt, platform);
  };
  expect(await attempts('win32')).toBe(3);
  await expect(attempts('linux')).rejects.toThrow('held');
});
