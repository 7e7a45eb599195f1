// One tested change, from the goal to Apply, on a repository with uncommitted work.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, openEditor, worktreeFolders } from '../support/editor/index.mjs';
import { filesOf, fingerprint, git, gitStateOf, initRepository, writeFiles } from '../support/repository.mjs';

const importing = (name) => `import { ${name} } from './greet.js';\n`;
const testOf = (name, expression) =>
  `import { ok } from 'node:assert';\n${importing(name)}\nok(${expression}.includes('Ada'));\n`;

const files = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test && test -f .env" } }\n',
  '.gitignore': '.env\n',
  'greet.js': 'export const greet = (name) => `Hello, ${name}`;\n',
  'greet.test.js': testOf('greet', "greet('Ada')"),
  'README.md': 'Use greet.\n\n1\n2\n3\n\nThe end.\n',
};

function makeDirty(folder) {
  initRepository(folder);
  writeFiles(folder, { 'stashed.txt': 'stashed\n' });
  git(folder, 'stash', '--include-untracked');
  writeFiles(folder, { 'staged.txt': 'staged\n', '.env': 'KEY=1\n', 'untracked.txt': 'untracked\n' });
  git(folder, 'add', 'staged.txt');
  writeFiles(folder, { 'staged.txt': 'staged, then edited\n' });
}

const read = (path) => call('read_file', { path });
const write = (path, content) => call('write_file', { path, content });
const edit = (path, old_text, new_text) => call('edit_file', { path, old_text, new_text });

const LEAD = [
  [
    call('team_create', { team_name: 'greetings', members: ['ann', 'bob', 'cy'].map((name) => ({ name })) }),
    call('team_task_create', { subject: 'Rename greet', owner: 'ann' }),
    call('team_task_create', { subject: 'Test shouting', owner: 'bob' }),
    call('team_task_create', { subject: 'Improve the README', owner: 'cy' }),
  ],
  'Three tasks are under way.',
  'All three are merged, with `shout.test.js`.',
  'The comment is dealt with.',
];

/** Each teammate's calls for its task, and for when that comes back. ann renames what bob uses, on a line that cy rewrites. */
const ROUNDS = {
  ann: [
    [
      ...['greet.js', 'greet.test.js', 'README.md', 'staged.txt'].map(read),
      edit('greet.js', 'greet', 'welcome'),
      write('greet.test.js', testOf('welcome', "welcome('Ada')")),
      edit('README.md', 'greet', 'welcome'),
    ],
    [read('greet.js'), edit('greet.js', 'Hello', 'Welcome')],
  ],
  bob: [
    [write('shout.test.js', testOf('greet', "greet('Ada!')")), call('run_command', { command: 'npm test' })],
    [read('shout.test.js'), write('shout.test.js', testOf('welcome', "welcome('Ada!')"))],
  ],
  cy: [
    [read('README.md'), edit('README.md', 'Use greet.', 'Use greet with a name.')],
    [read('README.md'), write('README.md', files['README.md'].replace('greet', 'welcome with a name'))],
  ],
};

const startsIn = (mail) => mail.map(({ content }) => /^(task-\d+).*\(revision (\d+)\)/.exec(content)).filter(Boolean);
const startsAgain = ({ mail, allMail }) => startsIn(mail).length > 0 && startsIn(allMail).length === 2;

function script({ member, step, mail, allMail, results }) {
  if (member === 'lead') return LEAD[step];
  if (startsIn(mail).length > 0) return ROUNDS[member][startsIn(allMail).length - 1];
  if (results[0].name === 'team_task_update') return 'Handed in.';
  const [, task_id, revision] = startsIn(allMail).at(-1);
  return call('team_task_update', {
    task_id,
    expected_revision: Number(revision),
    action: 'complete',
    result: 'Done.',
  });
}

async function secondBrief({ model }, name) {
  const { allMail } = await model.request((seen) => seen.member === name && startsAgain(seen));
  return allMail.map(({ content }) => content).join('\n');
}

test("three teammates on a dirty repository end green, and nothing of the user's changes until Apply", async () => {
  const editor = await openEditor({ files, prepare: makeDirty, script, settings: { 'muster.permissions': 'auto' } });
  const { folder, model } = editor;
  const before = fingerprint(folder);
  const annHandsIn = model.hold(({ member, step }) => member === 'ann' && step === 1);
  const othersHandIn = model.hold(({ member, step }) => ['bob', 'cy'].includes(member) && step === 1);
  const othersRepair = model.hold(startsAgain);
  await editor.palette('Muster: Show Team');
  await editor.chat('@team rename greet, test shouting and improve the README');

  await editor.reply(/Check:\snpm\stest.*Copy:\s\.env/).waitFor();
  await editor.replyAction('Use These');
  expect((await annHandsIn.reached).results[3].output).toContain('staged, then edited');
  const alone = await model.request(({ member, step }) => member === 'bob' && step === 1);
  expect(alone.results[1].output).toMatch(/\[exit code 0]$/);
  annHandsIn.release();
  await editor.rows(/Rename greet.*check passed/).waitFor();
  othersHandIn.release();

  expect(await secondBrief(editor, 'bob')).toMatch(
    /The check failed: npm test[^]*does not provide an export named 'greet'/,
  );
  expect(await secondBrief(editor, 'cy')).toMatch(/conflicts with work that was merged meanwhile, in: README\.md/);
  await editor.rows(/Test shouting.*back: check failed/).waitFor();
  await editor.rows(/Improve the README.*back: conflict/).waitFor();
  await editor.rows(/^Test shouting/).click();
  const board = await editor.view('Team');
  await board.getByRole('group', { name: 'Check output' }).getByText('does not provide an export').waitFor();
  await board.getByLabel('Changes to shout.test.js').getByText("+ok(greet('Ada!')").waitFor();
  await editor.command('workbench.action.closeActiveEditor');
  othersRepair.release();

  const reply = await editor.finishedReply();
  expect(reply).toMatch(/4 files changed[^]*README\.md[^]*shout\.test\.js \(new\)[^]*The check passed: npm test/);
  expect(fingerprint(folder)).toEqual(before);

  // The report names a file that is only in the team's change so far.
  await (await editor.view('Inbox')).getByRole('link', { name: 'shout.test.js' }).last().click();
  await editor.page.locator('.view-line', { hasText: "welcome('Ada!')" }).waitFor();

  await editor.rowAction('Review Changes', 'Test shouting');
  await expect.poll(() => editor.diffFiles()).toEqual(['shout.test.js']);
  await editor.replyAction('Review Changes');
  await expect.poll(() => editor.diffFiles()).toEqual(['README.md', 'greet.js', 'greet.test.js', 'shout.test.js']);
  await editor.comment(editor.diffLine('Hello'), 'Say <b>Welcome</b>.', 'Send to Owner');
  await editor.commentThread('sent to ann, for task-1').waitFor();
  expect(await secondBrief(editor, 'ann')).toMatch(/at greet\.js:1:\s+export const welcome[^]*Say .*Welcome/);
  await editor.rowWith('Save Report', 'Deal with my review comments').waitFor();

  await editor.rowMenu('Open Terminal in Result', '4 files changed');
  await editor.terminal(/[$#]/).waitFor();
  await editor.typeInTerminal('cat greet.js .env');
  await editor.terminal(/Welcome, .*KEY=1/).waitFor();
  await editor.reload();
  expect(fingerprint(folder)).toEqual(before);

  await editor.evaluate(async ({ vscode }) => {
    const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'README.md');
    const shown = await vscode.window.showTextDocument(uri);
    await shown.edit((text) => text.insert(new vscode.Position(7, 0), 'My own line.\n'));
  });
  await editor.rowAction('Apply to Workspace', '4 files changed');
  await editor.dialogAction('Review Changes', 'no longer the one that you saw');
  await editor.diffLine('Welcome').waitFor();
  await editor.rowAction('Apply to Workspace', '4 files changed');
  await editor.notification('These files have unsaved edits: README.md').waitFor();
  expect(fingerprint(folder)).toEqual(before);
  await editor.command('workbench.action.files.saveAll');
  const edited = filesOf(folder);
  await editor.rowAction('Apply to Workspace', '4 files changed');
  await editor.rows('Applied to your workspace').waitFor();
  expect(await editor.read('README.md')).toBe('Use welcome with a name.\n\n1\n2\n3\n\nThe end.\nMy own line.\n');
  expect(await editor.read('greet.js')).toContain('Welcome, ');
  expect(spawnSync(process.execPath, ['--test'], { cwd: folder }).status).toBe(0);
  expect(before).toMatchObject(gitStateOf(folder));

  await editor.notificationAction('Undo Apply', 'Applied the change of "greetings" to 4 files');
  await editor.rowAction('Create Branch', '4 files changed');
  expect(filesOf(folder)).toEqual(edited);
  await editor.answer('Create Branch', 'greetings');
  await expect.poll(() => git(folder, 'branch', '--list', 'greetings')).not.toBe('');
  expect(git(folder, 'show', 'greetings:greet.js')).toContain('Welcome, ');

  await editor.rowMenu('Discard Changes', '4 files changed');
  await editor.dialogAction('Discard', 'Your own files stay as they are');
  await editor.rows('4 files changed').waitFor({ state: 'detached' });
  const worktrees = worktreeFolders();
  expect(worktrees.length).toBeGreaterThanOrEqual(5);
  await editor.palette('Muster: Shut Down Team');
  await expect.poll(() => worktrees.filter(existsSync)).toEqual([]);
  expect(filesOf(folder)).toEqual(edited);
});

test('a merge in progress pauses the team with that cause, and the folder is shared only at the word of the user', async () => {
  const editor = await openEditor({
    files: { 'a.txt': 'a\n' },
    prepare: (folder) => writeFiles(initRepository(folder), { '.git/MERGE_HEAD': git(folder, 'rev-parse', 'HEAD') }),
    script: ({ step }) => (step === 0 ? write('b.txt', 'b\n') : 'Written.'),
  });
  await editor.palette('Muster: Show Team');
  await editor.chat('@team write b.txt');

  expect(await editor.finishedReply()).toMatch(/A merge is in progress in .* Finish or abort it/);
  await expect(editor.read('b.txt')).rejects.toThrow('ENOENT');
  await editor.replyAction('Work in My Folder Instead');
  await editor.rowWith('Save Report', 'write b.txt').waitFor();
  await editor.rows('Works in your folder').waitFor();
  expect(await editor.read('b.txt')).toBe('b\n');
});
