import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprint, git, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { edit, notebook, openWorkshop, read, commands, run, write } from './workshop.mjs';

test("members see the user's uncommitted work, and nothing of the user's changes", async () => {
  const root = initRepository(
    scratchFolder({ staged: '1', edited: '1', assumed: '1', gone: '1', '.gitignore': 'secret' }),
  );
  writeFiles(root, { edited: 'stashed' });
  git(root, 'stash');
  writeFiles(root, { staged: '2' });
  git(root, 'add', 'staged');
  git(root, 'update-index', '--assume-unchanged', 'assumed');
  writeFiles(root, { staged: '3', edited: '4', assumed: '5', untracked: '6', secret: '7' });
  rmSync(join(root, 'gone'));
  const before = fingerprint(root);
  const shop = await openWorkshop({ root });

  await shop.add({ owner: 'ann' });
  expect(await shop.act('ann', run('ls; cat staged edited assumed untracked; git status --short'))).toEqual([
    'assumed\nedited\nstaged\nuntracked\n3456\n[exit code 0]',
  ]);
  await shop.handIn('ann', 'task-1', write('new', 'n'));
  await shop.rest();

  expect(await shop.changed()).toEqual(['new']);
  expect(fingerprint(root)).toEqual(before);
});

test("one teammate's git reset --hard leaves the others' and the user's work alone, and each has ports of its own", async () => {
  const shop = await openWorkshop();
  writeFiles(shop.root, { 'a.txt': 'mine\n' });
  for (const owner of ['ann', 'bob']) await shop.add({ owner });
  const [, annsPort] = await shop.act('ann', write('ann.txt', 'kept'), run('echo $MUSTER_PORT'));
  const [bobsPort] = await shop.act('bob', run('git reset -q --hard && git clean -qfdx && echo $MUSTER_PORT'));

  expect(await shop.act('ann', run('cat ann.txt a.txt'))).toEqual(['keptmine\n[exit code 0]']);
  expect(shop.read('a.txt')).toBe('mine\n');
  expect(Math.abs(parseInt(annsPort) - parseInt(bobsPort))).toBeGreaterThanOrEqual(10);
});

test('a team that only reads takes no snapshot and makes no worktree', async () => {
  const shop = await openWorkshop({ members: ['ann', { name: 'bob', read_only: true }] });
  for (const name of ['ann', 'bob'])
    expect(await shop.deliver(name, read('a.txt'), call('list_files'))).toMatchObject({
      status: 'completed',
      revision: 3,
    });

  expect(readdirSync(shop.settings.worktreeFolder)).toEqual([]);
  expect(git(shop.root, 'for-each-ref', 'refs/muster')).toBe('');
});

test('a task starts from the latest result, which a reviewer and a subagent see too, and its diff holds only its own', async () => {
  const shop = await openWorkshop({ members: ['ann', 'bob', { name: 'cy', read_only: true }] });
  await shop.deliver('bob', write('first', '1'));
  await shop.deliver('ann', write('second', '2'));
  await shop.add({ owner: 'bob' });
  await shop.begin('bob', call('subagent', { description: 'help', prompt: 'go', run_in_background: false }));
  expect(await shop.act('bob.1', read('second'), write('third', '3'))).toEqual(['1\t2', 'Done: create third.']);
  await shop.endTurn('bob.1');
  await shop.handIn('bob', 'task-3');
  await shop.judged('task-3');

  await shop.send('lead', 'cy', 'Review it.');
  expect(await shop.act('cy', call('list_files'))).toEqual(['a.txt\nfirst\nsecond\nthird']);
  expect(await shop.changed('task-3')).toEqual(['third']);
});

test('what a member commits, or does on a branch of its own, is its work all the same', async () => {
  const shop = await openWorkshop();
  await shop.deliver(
    'ann',
    run(
      'git checkout -qb mine && echo 1 > one && git add one && git -c user.name=a -c user.email=a@b commit -qm one && echo 2 > two',
    ),
  );
  await shop.deliver('ann', write('three', '3'));

  expect([await shop.changed('task-1'), await shop.changed('task-2')]).toEqual([['one', 'two'], ['three']]);
  expect(git(shop.root, 'branch', '--list', 'mine')).toBe('');
});

test.for([
  ['ends its turn', (shop) => shop.endTurn('ann', 'Tidied up.')],
  ['is stopped', (shop) => shop.stop('ann')],
])('changes of a member that holds no task and %s become a task', async ([, end]) => {
  const shop = await openWorkshop();
  await shop.send('lead', 'ann', 'Tidy up.');
  await shop.act('ann', edit('a.txt', 'a', 'b'));
  await end(shop);

  expect(await shop.judged('task-1')).toMatchObject({ subject: 'Changes by ann', owner: 'ann', status: 'completed' });
  expect(shop.inResult('a.txt')).toBe('b');
});

test.for([
  ['reassigned', (shop) => shop.update('lead', 'task-1', 'reassign', { owner: 'bob' })],
  ['given back by a member that stops', (shop) => shop.stop('ann')],
])('a task that is %s takes its half-done work along', async ([, takeAway]) => {
  const shop = await openWorkshop();
  await shop.add({ owner: 'ann' });
  await shop.act('ann', write('half', 'done'));
  await takeAway(shop);

  expect(await shop.mailTo('bob')).toContain('The work that was done on it so far is in your folder.');
  await shop.handIn('bob', 'task-1', edit('half', 'done', 'whole'));
  await shop.judged('task-1');
  expect(shop.inResult('half')).toBe('whole');
  expect(shop.state.tasks.size).toBe(1);
});

test('the work of a deleted task is not merged with the next', async () => {
  const shop = await openWorkshop();
  await shop.add({ owner: 'ann' });
  await shop.act('ann', write('unwanted', '1'));
  await shop.takeAway('ann', 'task-1', 'delete');
  await shop.endTurn('ann');
  await shop.deliver('ann', write('wanted', '2'));

  expect(await shop.changed()).toEqual(['wanted']);
});

test('the setup runs before the first command, and again only when a lockfile changes', async () => {
  const setups = notebook();
  const setup = `cat deps.lock >> ${setups.path}; echo restyled >> deps.lock; mkdir -p built; echo 1 > built/x; ln -sfn /tmp node_modules`;
  const files = { 'deps.lock': 'v1\n', '.gitignore': 'node_modules/\n' };
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ setup }) } });
  await shop.deliver('ann', run('cat built/x'), run('true'), write('one', '1'));
  expect(setups.lines()).toEqual(['v1']);
  await shop.deliver('bob', edit('deps.lock', 'v1', 'v2'));
  expect(setups.lines()).toEqual(['v1']);
  await shop.deliver('ann', run('true'));

  expect(setups.lines()).toEqual(['v1', 'v2']);
  expect(await shop.changed()).toEqual(['deps.lock', 'one']);
  expect(shop.inResult('deps.lock')).toBe('v2');
});

test('a setup that fails is reported to the member, and is one entry for the user, and the member goes on', async () => {
  const shop = await openWorkshop({ settings: { projectCommands: commands({ setup: 'echo no network; exit 3' }) } });
  await shop.add({ owner: 'ann' });

  expect(await shop.act('ann', run('echo on'))).toEqual(['on\n[exit code 0]']);
  expect(await shop.mailTo('ann')).toContain('no network\n[exit code 3]');
  await shop.until(({ trial }) => trial.problem);
  expect(shop.needs()).toMatchObject([{ kind: 'check-problem', problem: { step: 'setup' } }]);
  expect(shop.inbox('user')).toEqual([]);
});

test('copied files reach commands and the check, and no commit, even once nothing ignores them', async () => {
  const files = { '.gitignore': '.env*\nlocal/\n', '.env': 'A', '.env.test': 'B', 'local/key': 'C', 'local/big': 'D' };
  const settings = {
    projectCommands: commands({ copyFiles: ['.env*', './local/key', 'absent'], check: 'test -f .env' }),
  };
  const shop = await openWorkshop({ files, settings });
  await shop.add({ owner: 'ann' });
  expect(await shop.act('ann', run('cat .env .env.test local/*; : > .gitignore'))).toEqual(['ABC\n[exit code 0]']);
  await shop.handIn('ann', 'task-1');

  expect((await shop.judged('task-1')).verdict.outcome).toBe('passed');
  expect(await shop.changed()).toEqual(['.gitignore']);
});

test('a worktree that was deleted is made again', async () => {
  const shop = await openWorkshop();
  await shop.deliver('ann', write('one', '1'));
  await shop.rest();
  rmSync(shop.folderOf('ann'), { recursive: true });
  await shop.deliver('ann', edit('one', '1', '2'));

  expect(await shop.changed()).toEqual(['one']);
});

test('shutdown saves unmerged work as branches, removes the worktrees, and the next team gets the same paths', async () => {
  const shop = await openWorkshop();
  await shop.deliver('ann', write('merged', '1'));
  await shop.add({ owner: 'bob' });
  await shop.act('bob', write('unmerged', '2'));
  const folders = ['ann', 'bob'].map(shop.folderOf);
  const { team } = shop;
  await shop.ok('team_shutdown');
  await team.integration.cleared;

  expect(folders.filter(existsSync)).toEqual([]);
  expect(git(shop.root, 'show', 'muster/crew-task-2:unmerged')).toBe('2');
  expect(shop.inbox('user')).toMatchObject([{ content: expect.stringContaining('branch muster/crew-task-2') }]);
  await team.integration.review.apply();
  expect(shop.read('merged')).toBe('1');

  await shop.teams.delete(team);
  expect(git(shop.root, 'for-each-ref', 'refs/muster')).toBe('');
  await shop.ok('team_create', { team_name: 'next', members: [{ name: 'cy' }] });
  await shop.deliver('cy', write('more', '3'));
  expect(shop.folderOf('cy')).toBe(folders[0]);
});

test('work for which no branch can be made at shutdown is named by its commit', async () => {
  const shop = await openWorkshop();
  await shop.add({ owner: 'ann' });
  await shop.act('ann', write('half', 'done'));
  await shop.takeAway('ann', 'task-1', 'delete');
  await shop.until(({ tasks }) => tasks.get('task-1').work);
  writeFiles(shop.root, { '.git/refs/heads/muster/crew-task-1.lock': '' });
  const { team } = shop;
  await shop.ok('team_shutdown');
  await team.integration.cleared;

  const [, commit] = /run `git branch muster\/crew-task-1 (\w+)`/.exec(shop.inbox('user')[0].content);
  expect(git(shop.root, 'show', `${commit}:half`)).toBe('done');
});
