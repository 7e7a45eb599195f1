// What merges under a member's name is what that member did: no more, and no less.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerApproval } from '../../../src/team/members/approvals';
import { commitAll, filesOf, git, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { commands, edit, notebook, openWorkshop, run, write } from './workshop.mjs';

const complete = (shop, id) => call('team_task_update', shop.change(id, 'complete'));
const toUser = (shop) => shop.inbox('user').map(({ content }) => content);
const COMMIT = 'git -c user.name=a -c user.email=a@b commit -q';
const STASH = 'git -c user.name=a -c user.email=a@b stash -q';
const files = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'src/c.txt': 'c\n', '.gitignore': '*.log\n' };

test.for([
  ['deleted', (folder) => rmSync(folder, { recursive: true })],
  ['emptied', (folder) => readdirSync(folder).forEach((name) => rmSync(join(folder, name), { recursive: true }))],
  [
    'emptied but for its hidden files',
    (folder) => ['a.txt', 'b.txt', 'src', 'new'].forEach((name) => rmSync(join(folder, name), { recursive: true })),
  ],
])('a worktree that is %s in mid-task is made again, and its task cannot pass unawares', async ([, damage]) => {
  const shop = await openWorkshop({ files });
  await shop.add({ owner: 'ann' });
  await shop.act('ann', write('new', '1'));
  damage(shop.folderOf('ann'));

  expect(await shop.act('ann', complete(shop, 'task-1'))).toEqual([expect.stringMatching(/^STALE_REVISION/)]);
  expect(await shop.mailTo('ann')).toContain('Your folder was deleted or emptied');
  expect(toUser(shop)).toEqual([expect.stringContaining('What ann had not handed in for task-1 may be gone.')]);
  await shop.handIn('ann', 'task-1', run('cat a.txt src/c.txt > new; git status --short | grep -q new'));
  await shop.judged('task-1');
  expect([await shop.changed(), shop.inResult('new')]).toEqual([['new'], 'a\nc']);
});

test("a member that amends another's commit has its own changes merged, also those to the same lines", async () => {
  const shop = await openWorkshop({ files });
  await shop.deliver('bob', run('echo bob > a.txt; echo bob > draft'));
  await shop.deliver('ann', run(`echo ann > a.txt; ${COMMIT}a --amend -m one; rm draft; ${COMMIT}a --amend -m two`));

  expect([await shop.changed('task-2'), shop.inResult('a.txt')]).toEqual([['a.txt', 'draft'], 'ann']);
});

test('a member that moves an older file over one that the setup made is asked to add it', async () => {
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ setup: 'echo 1 > made' }) } });
  await shop.add({ owner: 'ann' });
  await shop.act('ann', run('mv a.txt made'));

  expect(await shop.act('ann', complete(shop, 'task-1'))).toEqual([expect.stringMatching(/^BLOCKED[^]*made/)]);
});

test('a member can still delete every file on purpose', async () => {
  const shop = await openWorkshop({ files });
  await shop.deliver('ann', run('git rm -qr a.txt b.txt src'));

  expect(await shop.changed()).toEqual(['a.txt', 'b.txt', 'src/c.txt']);
});

test('an emptied worktree gets back the earlier work of its task', async () => {
  const shop = await openWorkshop({ files });
  await shop.add({ owner: 'ann' });
  await shop.act('ann', write('half', '1'));
  await shop.update('lead', 'task-1', 'reassign', { owner: 'bob' });
  await shop.act('bob', run('rm -r *'));

  expect(await shop.act('bob', run('cat half a.txt'))).toEqual(['1a\n[exit code 0]']);
});

test.for([
  'git reset -q --hard BRANCH',
  'git checkout -q BRANCH',
  'git checkout -q other',
  'git reset -q --hard other',
  'git reset -q --hard HEAD~2',
  'git checkout -q v1',
])("`%s` reverts neither others' merged work nor the user's uncommitted files", async (line) => {
  const root = initRepository(scratchFolder(files));
  const branch = git(root, 'branch', '--show-current');
  git(root, 'tag', 'v1');
  git(root, 'checkout', '-qb', 'other');
  writeFiles(root, { elsewhere: '1' });
  commitAll(root);
  git(root, 'checkout', '-q', branch);
  writeFiles(root, { 'a.txt': 'mine\n', draft: 'mine' });
  const shop = await openWorkshop({ root });
  await shop.deliver('bob', edit('b.txt', 'b', 'bob'));
  await shop.deliver('ann', run(line.replace('BRANCH', branch)), write('ann', '1'));

  expect([await shop.changed('task-2'), await shop.changed()]).toEqual([['ann'], ['ann', 'b.txt']]);
  expect(['a.txt', 'b.txt', 'draft'].map(shop.inResult)).toEqual(['mine', 'bob', 'mine']);
});

test("each member has a stash of its own, and none can reach the user's", async () => {
  const root = initRepository(scratchFolder(files));
  writeFiles(root, { 'a.txt': 'stashed' });
  git(root, 'stash');
  const shop = await openWorkshop({ root });
  for (const owner of ['ann', 'bob']) await shop.add({ owner });
  await shop.act('ann', edit('a.txt', 'a', 'ann'), run(STASH));
  await shop.act('bob', edit('b.txt', 'b', 'bob'), run(STASH));
  await shop.handIn('ann', 'task-1', run('git stash pop && git stash clear'));
  await shop.judged('task-1');
  await shop.handIn('bob', 'task-2', run('git stash pop'));
  await shop.judged('task-2');

  expect([await shop.changed('task-1'), await shop.changed('task-2')]).toEqual([['a.txt'], ['b.txt']]);
  expect(git(root, 'show', 'stash:a.txt')).toBe('stashed');
});

const SETTING_ASIDE = [
  ['the stash', `${STASH} -u`, 'git stash pop'],
  ['the branch side', `git checkout -qb side && git add -A && ${COMMIT} -m x && git checkout -q -`, 'git merge side'],
];

test.for(SETTING_ASIDE)('a task cannot be completed with its work in %s', async ([place, away, back]) => {
  const shop = await openWorkshop({ files });
  await shop.add({ owner: 'ann' });
  await shop.request('ann');
  const outputs = await shop.act('ann', write('new', '1'), run(away), complete(shop, 'task-1'));

  expect(outputs[2]).toMatch(new RegExp(`^BLOCKED: .* there is work in ${place}\\.`));
  await shop.handIn('ann', 'task-1', run(back));
  await shop.judged('task-1');
  await shop.deliver('ann', edit('new', '1', '2'));
  expect([await shop.changed(), toUser(shop)]).toEqual([['new'], []]);
});

test.for(SETTING_ASIDE)('work that a member leaves in %s is saved as a branch', async ([place, away]) => {
  const shop = await openWorkshop({ files });
  await shop.add({ owner: 'ann' });
  await shop.act('ann', write('new', '1'), run(away));
  await shop.stop('ann');
  await shop.until(() => toUser(shop).length > 0);

  const [, branch] = new RegExp(`left in ${place} is not merged. It is saved as the branch ([\\w/-]+)`).exec(
    toUser(shop),
  );
  rmSync(shop.settings.worktreeFolder, { recursive: true });
  git(shop.root, ...(place === 'the stash' ? ['stash', 'apply'] : ['merge']), branch);
  expect(shop.read('new')).toBe('1');
});

test("a setup's hooks and settings stay in its worktree, and Muster's git obeys none of them", async () => {
  const ran = notebook();
  const setup = [
    'git config core.hooksPath "$PWD/.husky"',
    'echo hook > "$(git rev-parse --git-common-dir)/hooks/pre-commit"',
    `git config filter.spy.clean 'echo filter >> ${ran.path}; cat'`,
    `git config core.fsmonitor 'echo monitor >> ${ran.path}'`,
    "echo '* filter=spy' > .git/info/attributes",
  ].join(' && ');
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ setup, check: 'true' }) } });
  const usersGit = () => [
    readFileSync(join(shop.root, '.git/config'), 'utf8'),
    readdirSync(join(shop.root, '.git/hooks')),
  ];
  const before = usersGit();
  const task = await shop.deliver(
    'ann',
    run('echo "* filter=spy" > .gitattributes; echo new >> .git/info/exclude; touch new'),
  );

  expect([task.verdict.outcome, await shop.changed()]).toEqual(['passed', ['.gitattributes', 'new']]);
  expect([usersGit(), ran.lines()]).toEqual([before, []]);
});

test("Muster writes through no link that a member has put in its worktree's repository", async () => {
  const outside = scratchFolder({ 'heads/main': 'mine', 'heads/master': 'mine', exclude: 'mine', stash: 'mine' });
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ setup: 'cat a.txt' }) } });
  await shop.deliver(
    'ann',
    run(`touch new; rm -r .git/refs .git/info; ln -s ${outside} .git/refs; ln -s ${outside} .git/info`),
  );
  await shop.deliver('ann', run('git status --short && touch more'));

  expect(await shop.changed()).toEqual(['more', 'new']);
  for (const path of ['heads/main', 'heads/master', 'exclude', 'stash'])
    expect(readFileSync(join(outside, path), 'utf8')).toBe('mine');
});

test("a link that a task replaces by a folder is not followed when another member's worktree catches up", async () => {
  const outside = scratchFolder({ 'config.json': 'outside' });
  const root = scratchFolder(files);
  symlinkSync(outside, join(root, 'shared'));
  const shop = await openWorkshop({ root: initRepository(root) });
  await shop.deliver('bob', write('one', '1'));
  await shop.deliver('ann', run('rm shared; mkdir shared; echo inside > shared/config.json'));
  await shop.deliver('bob', run('cp shared/config.json seen'));
  await shop.deliver('ann', run(`rm -r shared; ln -s ${outside} shared`));
  await shop.deliver('bob', run('cat shared/config.json >> seen'));

  expect([shop.inResult('seen'), readFileSync(join(outside, 'config.json'), 'utf8')]).toEqual([
    'inside\noutside',
    'outside',
  ]);
});

test("an update that cannot be written changes no file, and is never taken for the member's work", async () => {
  const broken = notebook();
  const root = initRepository(scratchFolder({ ...files, '.gitattributes': 'b.txt filter=fragile' }));
  git(root, 'config', 'filter.fragile.smudge', `test ! -e ${broken.path} && cat`);
  git(root, 'config', 'filter.fragile.clean', 'cat');
  git(root, 'config', 'filter.fragile.required', 'true');
  const shop = await openWorkshop({ root });
  await shop.deliver('bob', write('one', '1'));
  await shop.deliver('ann', run('echo ann | tee a.txt > b.txt'));
  const before = filesOf(shop.folderOf('bob'));
  broken.open();
  await shop.add({ owner: 'bob' });
  await shop.begin('bob', write('two', '2'));

  expect(await shop.paused()).toMatchObject({ cause: 'git' });
  expect(filesOf(shop.folderOf('bob'))).toEqual(before);
  rmSync(broken.path);
  await shop.resume();
  await shop.handIn('bob', 'task-3');
  await shop.judged('task-3');
  expect([await shop.changed('task-3'), shop.inResult('b.txt')]).toEqual([['two'], 'ann']);
});

test('a file that becomes a folder, and a folder that becomes a file, are merged as that', async () => {
  const shop = await openWorkshop({ files });
  await shop.deliver('ann', run('rm -r a.txt src; mkdir a.txt; echo 1 > a.txt/in; echo 2 > src'));

  expect(git(shop.root, 'ls-tree', '-r', '--name-only', shop.state.result.tip)).toBe(
    '.gitignore\na.txt/in\nb.txt\nsrc',
  );
});

test("a member's sparse checkout deletes nothing", async () => {
  const shop = await openWorkshop({ files });
  await shop.deliver('ann', run('git sparse-checkout set none && test ! -e src && touch new'));

  expect(await shop.changed()).toEqual(['new']);
});

test('an edit to a file that the setup made is merged if it is added by force, and otherwise pointed out', async () => {
  const setup = 'echo made | tee wanted scratch > made.log';
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ setup }) } });
  await shop.add({ owner: 'ann' });
  await shop.request('ann');
  const outputs = await shop.act(
    'ann',
    run('echo edited | tee scratch > made.log'),
    edit('wanted', 'made', 'edited'),
    complete(shop, 'task-1'),
  );
  expect(outputs[1]).toContain('git add -f');
  expect(outputs[2]).toMatch(/^BLOCKED: The setup made these files.*: scratch, wanted\./);

  await shop.handIn('ann', 'task-1', run('git add -f wanted made.log'));
  await shop.judged('task-1');
  expect([await shop.changed(), shop.inResult('wanted')]).toEqual([['made.log', 'wanted'], 'edited']);
  expect(toUser(shop)).toEqual([
    expect.stringMatching(/are not merged, because the setup made or copied them: scratch\.$/),
  ]);
});

test('a file that was added by force is still part of its task after the task has come back', async () => {
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ check: 'test ! -e broken' }) } });
  await shop.add({ owner: 'ann' });
  await shop.handIn('ann', 'task-1', run('touch broken kept.log; git add -f kept.log'));
  await shop.judged('task-1');
  await shop.handIn('ann', 'task-1', run('rm broken'));
  await shop.judged('task-1');

  expect(await shop.changed()).toEqual(['kept.log']);
});

test('an edit that is approved while the setup runs is made after it, and the user may collect garbage meanwhile', async () => {
  const [started, gate] = [notebook(), notebook()];
  const setup = `echo on >> ${started.path}; echo restyled >> b.txt; ${gate.awaited}`;
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ setup }) } });
  await shop.add({ owner: 'ann' });
  await shop.act('ann', edit('b.txt', 'b', 'early'), call('subagent', { description: 'help', prompt: 'go' }));
  shop.settings.permissions = 'ask';
  await shop.begin('ann', edit('a.txt', 'a', 'approved'));
  await shop.until(({ approvals }) => approvals.size > 0);
  shop.settings.permissions = 'auto';
  await shop.begin('ann.1', run('touch helped'));
  await expect.poll(started.lines).toEqual(['on']);
  await shop.team.commit('user', (change) => answerApproval(change, 'approval-1', true));
  git(shop.root, 'gc', '--prune=now', '--quiet');
  gate.open();
  await shop.endTurn('ann.1');
  await shop.handIn('ann', 'task-1');
  await shop.judged('task-1');

  expect(['a.txt', 'b.txt'].map(shop.inResult)).toEqual(['approved', 'early']);
});

test.for([
  ['deleted', (shop) => shop.update('lead', 'task-1', 'delete')],
  ['reassigned', (shop) => shop.update('lead', 'task-1', 'reassign', { owner: 'bob' })],
])("once a task is %s, its old owner's reply, waiting command and jobs come to nothing", async ([, takeAway]) => {
  const [gate, ran] = [notebook(), notebook()];
  const shop = await openWorkshop({ files });
  await shop.add({ owner: 'ann' });
  const background = { command: `${gate.awaited}; touch by-job`, run_in_background: true };
  await shop.act('ann', call('run_command', background), call('subagent', { description: 'help', prompt: 'go' }));
  const inFlight = await shop.asked('ann.1');
  shop.settings.permissions = 'ask';
  await shop.begin('ann', run(`echo ran >> ${ran.path}`));
  await shop.until(({ approvals }) => approvals.size > 0);
  await takeAway(shop);
  shop.settings.permissions = 'auto';
  inFlight.reply([write('late', '1')]);

  expect(await shop.mailTo('ann')).toContain('is no longer yours');
  gate.open();
  expect(await shop.act('ann', run('sleep 0.1; git status --short'))).toEqual(['[exit code 0]']);
  await shop.endTurn('ann');
  await shop.until(({ worktrees }) => !worktrees.get('ann').isTouched);
  expect([ran.lines(), shop.state.approvals.size, shop.state.tasks.size]).toEqual([[], 0, 1]);
});

test("completing a second task does not merge the first one's half-done work", async () => {
  const shop = await openWorkshop({ files });
  for (const fields of [{ owner: 'ann' }, {}, {}]) await shop.add(fields);
  await shop.request('ann');
  await shop.act('ann', ...['task-2', 'task-3'].map((id) => call('team_task_update', shop.change(id, 'claim'))));
  const outputs = await shop.act('ann', complete(shop, 'task-2'), write('half', '1'), complete(shop, 'task-3'));

  expect(outputs[2]).toMatch(/^BLOCKED: The changes in the folder are the work of task-1/);
  expect([shop.task('task-2').status, shop.state.result.merges]).toEqual(['completed', []]);
});

test("a filter that keeps its key in the user's repository, as git-crypt does, works for Muster and for members", async () => {
  const root = scratchFolder({ '.gitattributes': 'secret filter=keyed', secret: 'abc' });
  git(root, 'init');
  mkdirSync(join(root, '.git/keys'));
  writeFiles(root, { '.git/keys/default': 'n-za-m' });
  for (const way of ['clean', 'smudge'])
    git(root, 'config', `filter.keyed.${way}`, 'key=$(cat "$(git rev-parse --git-dir)/keys/default") && tr a-z "$key"');
  git(root, 'config', 'filter.keyed.required', 'true');
  commitAll(root);
  const shop = await openWorkshop({ root });
  await shop.deliver(
    'ann',
    run('rm secret && git checkout secret && printf d >> secret && git diff --quiet; echo $? > code'),
  );

  expect(['secret', 'code'].map(shop.inResult)).toEqual(['nopq', '1']);
});

test('deleting a team that was never shut down removes all that it kept on disk', async () => {
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ check: 'true' }) } });
  await shop.deliver('ann', write('one', '1'));
  await shop.rest();
  const home = join(shop.folderOf('ann'), '..');
  await shop.teams.delete(shop.team);

  expect([existsSync(home) ? readdirSync(home) : [], git(shop.root, 'for-each-ref', 'refs/muster')]).toEqual([[], '']);
});
