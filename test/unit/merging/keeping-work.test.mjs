// Ordinary things that members and setups do, none of which may lose work or pass for it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { edit, notebook, openWorkshop, read, commands, run, write } from './workshop.mjs';

const update = (shop, ...what) => call('team_task_update', shop.change(...what));

test("a member's second task cannot be completed without the work that it brings along", async () => {
  const shop = await openWorkshop();
  for (const owner of ['ann', 'bob']) await shop.add({ owner });
  await shop.act('ann', write('half', '1'));
  await shop.act('bob', write('own', '2'));
  await shop.update('lead', 'task-1', 'reassign', { owner: 'bob' });
  await shop.until(({ tasks }) => tasks.get('task-1').work);
  await shop.act('bob', update(shop, 'task-1', 'claim'));

  expect(await shop.act('bob', update(shop, 'task-1', 'complete'))).toEqual([
    expect.stringMatching(/^BLOCKED: task-1 has earlier work.* while task-2 is in progress/),
  ]);
  await shop.act('bob', update(shop, 'task-2', 'complete'), write('rest', '3'), update(shop, 'task-1', 'complete'));
  await shop.judged('task-1');
  expect([await shop.changed('task-1'), await shop.changed('task-2')]).toEqual([['half', 'rest'], ['own']]);
});

test("a task claimed while the last is in the queue has that work and its blocker's, and a reset undoes neither", async () => {
  const gate = notebook();
  const shop = await openWorkshop({
    settings: { projectCommands: commands({ check: `[ ! -e one ] || ${gate.awaited}` }) },
  });
  for (const fields of [{ owner: 'ann' }, { owner: 'bob' }, { blocked_by: ['task-2'] }]) await shop.add(fields);
  await shop.act('ann', write('one', '1'), edit('a.txt', 'a', 'b'));
  await shop.handIn('bob', 'task-2', write('api', 'api'));
  await shop.judged('task-2');
  await shop.act('ann', update(shop, 'task-1', 'complete'), run('git reset --hard'));

  const [, seen] = await shop.act('ann', update(shop, 'task-3', 'claim'), run('git reset -q --hard; cat api one'));
  expect(seen).toMatch(/^api1/);
  await shop.handIn('ann', 'task-3', write('three', '3'));
  gate.open();
  await shop.judged('task-3');
  expect([await shop.changed('task-3'), shop.inResult('a.txt')]).toEqual([['three'], 'b']);
});

test("a lead with changes of its own, and the user's terminal with a stray file, still get later merges", async () => {
  const shop = await openWorkshop({ goal: 'the goal' });
  await shop.act('lead', write('plan', 'plan'));
  const { root } = await shop.team.integration.openResult();
  writeFileSync(join(root, 'out.log'), 'stray');
  await shop.deliver('ann', write('api', 'api'));

  expect(await shop.act('lead', run('cat plan api'))).toEqual([expect.stringMatching(/^planapi/)]);
  await shop.team.integration.openResult();
  expect(['api', 'out.log'].map((path) => readFileSync(join(root, path), 'utf8'))).toEqual(['api', 'stray']);
});

test('a member is told that git ignores its new file, and can add it by force', async () => {
  const root = initRepository(scratchFolder({ '.gitignore': '.env*\nlib/\n', '.env': 'secret' }));
  const shop = await openWorkshop({ root, settings: { projectCommands: commands({ copyFiles: ['.env'] }) } });
  await shop.add({ owner: 'ann' });
  const outputs = await shop.act('ann', write('.env.example', ''), write('web/lib/a', ''), write('web/main', ''));

  expect(outputs.map((output) => output.includes('git add -f'))).toEqual([true, true, false]);
  await shop.handIn('ann', 'task-1', run('git add -f .env .env.example web/lib'));
  await shop.judged('task-1');
  expect(await shop.changed()).toEqual(['.env.example', 'web/lib/a', 'web/main']);
});

test.for([1, 300])("the %i files that a setup makes and its edits are nobody's work", async (count) => {
  const setup = `mkdir -p db many; touch db/dev.sqlite; (cd many; touch $(seq ${count})); pwd > config; rm a.txt`;
  const shop = await openWorkshop({
    files: { 'a.txt': 'a', config: '' },
    settings: { projectCommands: commands({ setup }) },
  });
  await shop.deliver('ann', write('db/early.sql', ''), run('true'), write('db/late.sql', ''));

  expect(await shop.changed()).toEqual(['db/early.sql', 'db/late.sql']);
});

test('without a lockfile, a change of the manifest runs the setup again, and a source file named like one does not', async () => {
  const setups = notebook();
  const setup = `cat package.json >> ${setups.path}`;
  const files = { 'package.json': 'v1\n', 'file-lock.ts': 'a' };
  const shop = await openWorkshop({ files, settings: { projectCommands: commands({ setup }) } });
  await shop.deliver('ann', run('echo b > file-lock.ts'), run('echo v2 > package.json'), run('true'));

  expect(setups.lines()).toEqual(['v1', 'v2']);
});

test("a member's edit to a copied file stays when others merge", async () => {
  const root = initRepository(scratchFolder({ '.gitignore': '.env\n', '.env': 'original\n' }));
  const shop = await openWorkshop({ root, settings: { projectCommands: commands({ copyFiles: ['.env'] }) } });
  await shop.add({ owner: 'ann' });
  await shop.act('ann', run('echo edited > .env'));
  await shop.deliver('bob', write('two', '2'));

  expect(await shop.act('ann', run('cat .env'))).toEqual(['edited\n[exit code 0]']);
});

test('a conflict that no markers can show goes back with the way to keep the own version', async () => {
  const shop = await openWorkshop({ files: { logo: '\0base', gone: 'a\n', text: 'a\n' } });
  await shop.add({ owner: 'bob' });
  await shop.act('bob', run("printf '\\0bob' > logo; rm gone; echo bob > text"));
  await shop.deliver('ann', run("printf '\\0ann' > logo; echo b >> gone; echo ann > text"));
  await shop.handIn('bob', 'task-1');

  const [, restore] = /No markers can show the conflict in gone, logo,.*`(git .*) <path>`/.exec(
    await shop.mailTo('bob'),
  );
  await shop.handIn('bob', 'task-1', run(`${restore} logo text; rm gone`));
  await shop.judged('task-1');
  expect(shop.inResult('logo')).toBe('\0bob');
});

test('work with no task inside a nested repository is pointed out, once', async () => {
  const shop = await openWorkshop({ goal: 'an app', members: [] });
  await shop.act('lead', write('app/main.py', ''), run('git init -q app'));
  await shop.endTurn('lead');
  expect(await shop.mailTo('lead')).toContain('nested repository cannot be merged: app.');
  await shop.endTurn('lead');
  await shop.rest();

  expect(
    shop.inbox('user').filter(({ content }) => content.includes("The team's change does not include")),
  ).toHaveLength(1);
});

test("the user's newer commit of a submodule is not taken back by a worktree that lags", async () => {
  const [library, root] = [{ version: '1' }, {}].map((files) => initRepository(scratchFolder(files)));
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'sub');
  commitAll(root);
  writeFiles(library, { version: '2' });
  commitAll(library);
  const setup = 'git -c protocol.file.allow=always submodule update --init';
  const shop = await openWorkshop({ root, settings: { projectCommands: commands({ setup }) } });
  await shop.deliver('ann', run('touch one'));
  await shop.rest();
  git(join(root, 'sub'), 'pull');
  commitAll(root);

  await shop.deliver('ann', write('two', ''));
  await shop.deliver('ann', run('cp sub/version seen'));
  expect([await shop.changed(), shop.inResult('seen')]).toEqual([['one', 'seen', 'two'], '2']);
});

test('Apply writes outside a sparse checkout, and into a skip-worktree file that the user has edited', async () => {
  const root = initRepository(scratchFolder({ 'app/a': 'a', 'other/b': 'b', 'other/c': 'c' }));
  git(root, 'sparse-checkout', 'set', 'app');
  const sparse = await openWorkshop({ root });
  await sparse.deliver('ann', write('docs/new', 'new'), write('other/b', 'changed'));
  expect(await sparse.review.apply()).toBe(2);
  expect([sparse.read('docs/new'), sparse.read('other/b'), existsSync(join(root, 'app/a'))]).toEqual([
    'new',
    'changed',
    true,
  ]);

  const shop = await openWorkshop({ files: { config: '1\n2\n3\n4\n' } });
  git(shop.root, 'update-index', '--skip-worktree', 'config');
  writeFiles(shop.root, { config: '1\n2\n3\nmine\n' });
  await shop.deliver('ann', read('config'), edit('config', '1', 'one'));
  await shop.review.apply();
  expect(shop.read('config')).toBe('one\n2\n3\nmine\n');
});
