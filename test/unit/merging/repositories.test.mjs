// Repositories as people really have them. Each works, or pauses the team with its cause.
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commitAll, filesOf, git, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { edit, openWorkshop, commands, run, write } from './workshop.mjs';

async function deliverAndApply(shop, ...calls) {
  const task = await shop.deliver('ann', ...calls);
  await shop.review.apply();
  return task;
}

/** Has ann write a file, and gives why that pauses the team. */
async function causeOfPause(shop) {
  await shop.add({ owner: 'ann' });
  await shop.begin('ann', write('new', 'x'));
  const { cause, detail } = await shop.paused();
  expect(cause).toBe('git');
  expect(existsSync(join(shop.root, 'new'))).toBe(false);
  return detail;
}

function replacePath(path) {
  vi.stubEnv('PATH', path);
  onTestFinished(() => vi.unstubAllEnvs());
}

test('with no git the team pauses, and works in the shared folder only once the user has said so', async () => {
  const shop = await openWorkshop();
  replacePath(scratchFolder());
  expect(await causeOfPause(shop)).toContain('git could not be started');

  shop.settings.isolation = 'shared';
  await shop.resume();
  const { messages } = await shop.request('ann');
  expect(shop.read('new')).toBe('x');
  expect(JSON.stringify(messages.slice(1))).toContain("The whole team works in the user's own folder");
});

test('a git that says it is too old is refused with its version', async () => {
  const shop = await openWorkshop();
  const programs = scratchFolder({ git: '#!/bin/sh\necho "git version 2.37.1 (Apple Git-137.1)"' });
  chmodSync(join(programs, 'git'), 0o755);
  replacePath(programs);

  expect(await causeOfPause(shop)).toContain('need git 2.38 or later, and this is git version 2.37.1');
});

test('a rebase in progress pauses the team, which goes on where it was once that is over', async () => {
  const shop = await openWorkshop();
  commitAll(shop.root, 'second');
  expect(() => git(shop.root, 'rebase', '--exec', 'false', 'HEAD~')).toThrow();
  expect(await causeOfPause(shop)).toContain('A rebase is in progress');

  git(shop.root, 'rebase', '--abort');
  await shop.resume();
  expect((await shop.request('ann')).results[0].output).toBe('Done: create new.');
});

test.for([
  ['is a file', () => join(scratchFolder({ file: '' }), 'file'), 'ENOTDIR'],
  ['is inside the repository', (root) => join(root, 'trees'), 'Worktrees cannot be inside the repository'],
])(
  'a worktree that cannot be made, because its folder %s, is an error and no reason to share',
  async ([, folderIn, cause]) => {
    const shop = await openWorkshop();
    shop.settings.worktreeFolder = folderIn(shop.root);
    expect(await causeOfPause(shop)).toContain(cause);
  },
);

test('worktrees outside a repository, or in a folder that it ignores, are refused', async () => {
  const plain = await openWorkshop({ root: scratchFolder(), settings: { isolation: 'worktree' } });
  expect(await causeOfPause(plain)).toContain('is not in a git repository');
  const ignored = await openWorkshop({
    root: join(initRepository(scratchFolder({ '.gitignore': 'out', 'out/app/a': '' })), 'out/app'),
  });
  expect(await causeOfPause(ignored)).toContain('ignores out/app/');
});

test.for([{}, { 'a.txt': 'a' }])('a repository with no first commit works, with the files %j', async (files) => {
  const root = scratchFolder(files);
  git(root, 'init');
  await deliverAndApply(await openWorkshop({ root }), write('new', 'x'));

  expect(Object.keys(filesOf(root))).toEqual([...Object.keys(files), 'new']);
  expect(git(root, 'branch')).toBe('');
});

test('a workspace that is a subfolder of its repository has the rest of it around, and is checked in that subfolder', async () => {
  const top = initRepository(
    scratchFolder({ shared: 'lib', 'apps/my app/a.txt': 'a', '.gitignore': '.env', 'apps/my app/.env': 'E' }),
  );
  const settings = { projectCommands: commands({ check: 'grep -q lib a.txt && test -e .env', copyFiles: ['.env'] }) };
  const shop = await openWorkshop({ root: join(top, 'apps/my app'), settings });

  expect((await deliverAndApply(shop, run('cat ../../shared >> a.txt'))).verdict.outcome).toBe('passed');
  expect(shop.read('a.txt')).toBe('alib');
});

test('a workspace that is itself a worktree works', async () => {
  const root = join(scratchFolder(), 'linked');
  git(initRepository(scratchFolder({ 'a.txt': 'a' })), 'worktree', 'add', root);
  const shop = await openWorkshop({ root });
  await deliverAndApply(shop, edit('a.txt', 'a', 'b'));

  expect(shop.read('a.txt')).toBe('b');
});

test.for(['true', 'input', 'false'])(
  'with autocrlf=%s each file keeps its own line ends, through Apply and Undo',
  async (autocrlf) => {
    const root = scratchFolder({ unix: 'a\nb\n', windows: 'a\r\nb\r\n' });
    git(root, 'init');
    git(root, 'config', 'core.autocrlf', autocrlf);
    commitAll(root);
    git(root, 'config', 'core.safecrlf', 'true');
    const before = filesOf(root);
    const shop = await openWorkshop({ root });
    await deliverAndApply(shop, edit('unix', 'a', 'x'), edit('windows', 'a', 'x'));

    expect([shop.read('unix'), shop.read('windows')]).toEqual(['x\nb\n', 'x\r\nb\r\n']);
    await shop.review.undoApply();
    expect(filesOf(root)).toEqual(before);
  },
);

test("the user's hooks and signing are not for Muster's commits", async () => {
  const shop = await openWorkshop();
  for (const hook of ['pre-commit', 'post-checkout', 'reference-transaction', 'post-index-change']) {
    writeFileSync(join(shop.root, '.git/hooks', hook), `#!/bin/sh\ntouch "${shop.root}/hooked"; exit 1`, {
      mode: 0o755,
    });
  }
  git(shop.root, 'config', 'commit.gpgsign', 'true');
  await deliverAndApply(shop, write('new', 'x'));

  expect(Object.keys(filesOf(shop.root))).toEqual(['a.txt', 'new']);
});

test('odd file names stay what they are', async () => {
  const names = ['-rf', ':(glob)*', 'tab\tand\nline', '"ü" $x', '[a] *', '日本/語'];
  const shop = await openWorkshop({ files: { '[a] b': 'other' } });
  const latin1 = Buffer.concat([Buffer.from(`${shop.root}/caf`), Buffer.of(0xe9)]);
  writeFileSync(latin1, 'mine');
  await deliverAndApply(shop, ...names.map((name) => write(name, name)));

  expect(await shop.changed('task-1')).toEqual(names.toSorted());
  for (const name of names)
    expect([shop.read(name), String(await shop.review.contentOf(shop.state.result.tip, name))]).toEqual([name, name]);
  expect(readFileSync(latin1, 'utf8')).toBe('mine');
});

test('files behind a filter, as with Git LFS, are whole in worktrees, in the review and after Apply', async () => {
  const root = scratchFolder({ '.gitattributes': '*.bin filter=turn', 'a.bin': 'abc' });
  git(root, 'init');
  for (const way of ['clean', 'smudge']) git(root, 'config', `filter.turn.${way}`, 'tr a-z n-za-m');
  commitAll(root);
  const shop = await openWorkshop({ root });
  await deliverAndApply(shop, edit('a.bin', 'abc', 'abd'));

  expect([shop.inResult('a.bin'), shop.read('a.bin')]).toEqual(['noq', 'abd']);
  expect(String(await shop.review.contentOf(shop.state.result.tip, 'a.bin'))).toBe('abd');
});

test('submodules and nested repositories are left as they are, and work inside one is refused with the cause', async () => {
  const root = initRepository(scratchFolder({ 'a.txt': 'a' }));
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', initRepository(scratchFolder({ lib: '1' })), 'sub');
  commitAll(root);
  writeFiles(root, { 'sub/lib': 'mine', 'nested/file': 'mine' });
  git(join(root, 'nested'), 'init');
  const setup = 'git -c protocol.file.allow=always submodule update --init';
  const shop = await openWorkshop({ root, settings: { projectCommands: commands({ setup }) } });
  await shop.add({ owner: 'ann' });
  await shop.request('ann');

  const [, refusal] = await shop.act(
    'ann',
    run('echo 2 >> sub/lib'),
    call('team_task_update', shop.change('task-1', 'complete')),
  );
  expect(refusal).toContain('Changes inside a submodule or a nested repository cannot be merged: sub.');
  expect(shop.inbox('user')[0].content).toContain('nested repositories: nested, sub.');
  await shop.handIn('ann', 'task-1', run('git -C sub checkout -q . && cat sub/lib > copy'));
  await shop.rest();
  await shop.review.apply();
  expect(['copy', 'sub/lib', 'nested/file'].map(shop.read)).toEqual(['1', 'mine', 'mine']);

  const { team } = shop;
  const worktree = shop.folderOf('ann');
  await shop.ok('team_shutdown');
  await team.integration.cleared;
  expect(existsSync(worktree)).toBe(false);
});
