// The form that starts a team. endpoints.test.mjs has its first step, which adds a model.
import { expect, test } from 'vitest';
import { overflowing, seriousFaults, THEMES, useTheme } from '../support/editor/accessibility.mjs';
import { sharedEditor } from '../support/editor/index.mjs';
import { choose, goalBox, openForm } from '../support/editor/start-form.mjs';
import { png } from '../support/images.mjs';
import { initRepository } from '../support/repository.mjs';

const editorWith = sharedEditor({
  files: {
    'src/count.js': 'one\ntwo\nthree\n',
    'my notes.txt': 'Noted.\n',
    'package.json': '{"scripts":{"test":"true"}}',
  },
  prepare: initRepository,
  models: [{ id: 'model' }, { id: 'other' }],
  settings: { 'muster.permissions': undefined },
  browser: { viewport: { width: 1280, height: 800 } },
});

const attachments = (page) => page.getByRole('list', { name: 'Attachments' }).getByRole('listitem').allInnerTexts();

/** As the browser delivers a file that is pasted or dropped. */
const deliver = (page, how, name, bytes) =>
  goalBox(page).evaluate(
    (box, { how, name, bytes }) => {
      const { DataTransfer, File, ClipboardEvent, DragEvent } = box.ownerDocument.defaultView;
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], name));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      box.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, init) : new DragEvent(how, init));
    },
    { how, name, bytes: [...bytes] },
  );

const showWithProblem = (editor) =>
  editor.evaluate(async ({ vscode, memory }) => {
    const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'src/count.js');
    memory.problems ??= vscode.languages.createDiagnosticCollection();
    memory.problems.set(uri, [new vscode.Diagnostic(new vscode.Range(1, 0, 1, 3), 'two is too few')]);
    await vscode.window.showTextDocument(uri, { selection: new vscode.Range(1, 0, 2, 0) });
  });

test('the empty inbox has the same draft in a smaller box, which starts the team', async () => {
  const editor = await editorWith(() => 'Done.');
  await editor.command('muster.showInbox');
  const inbox = await editor.view('Inbox');
  await goalBox(inbox).fill('Say done');
  await inbox.getByText('at most 500 requests · check: npm test · in a sandbox').waitFor();
  await inbox.getByRole('button', { name: 'Change' }).click();
  const page = await editor.view('Team');
  await expect.poll(() => goalBox(page).inputValue()).toBe('Say done');
  await editor.resize('.part.sidebar', 'right', 250);
  expect([await seriousFaults(inbox), await overflowing(inbox)]).toEqual([[], []]);
  await goalBox(inbox).press('Enter');
  await page.getByRole('tab', { name: 'Result', selected: true }).waitFor();
  expect(editor.model.requests[0].mail[0].content).toBe('Say done');
});

test('a draft outlasts an error, its tab and its window, and all of it reaches the lead', async () => {
  const editor = await editorWith(() => 'Done.');
  await showWithProblem(editor);
  let page = await openForm(editor);
  await goalBox(page).pressSequentially('Read #note');
  await page.getByRole('option', { name: 'my notes.txt' }).waitFor();
  for (const key of ['Enter', 'Shift+Enter']) await goalBox(page).press(key);
  await goalBox(page).pressSequentially('and mend #12');
  const goal = 'Read #"my notes.txt" \nand mend #12';
  await page.getByRole('button', { name: 'Attach the selection' }).click();
  await page.getByRole('button', { name: 'Attach the problems' }).click();
  await deliver(page, 'drop', 'paper.pdf', Buffer.from('%PDF'));
  await page.getByText('paper.pdf is not a PNG').waitFor();
  await deliver(page, 'paste', 'image.png', png(128));
  const attached = ['src/count.js:2-2', 'Problems', 'image.png'];
  await expect.poll(() => attachments(page)).toEqual(attached);
  await choose(page, { Lead: 'other' });
  await page.getByLabel('Requests').fill('many');
  await goalBox(page).press('Enter');
  await page.getByText('The budget for requests must be a whole number').waitFor();
  for (const theme of Object.keys(THEMES)) {
    await useTheme(editor, theme, [page]);
    expect(await seriousFaults(page), theme).toEqual([]);
  }
  expect(await overflowing(page)).toEqual([]);

  await editor.command('workbench.action.closeAllEditors');
  await editor.reload();
  page = await openForm(editor);
  expect([await goalBox(page).inputValue(), await attachments(page)]).toEqual([goal, attached]);
  await page.getByLabel('Requests').fill('40');
  await page.getByLabel('Check', { exact: true }).fill('test -e src/count.js');
  const reply = editor.model.hold();
  await goalBox(page).press('Enter');
  await page.getByText('The lead runs on scripted/other. The team pauses after 40 requests').waitFor();
  await page.locator('textarea[aria-label="Write to the lead"]:focus').waitFor();
  await reply.reached;
  expect(await editor.notifications('may be billed').count()).toBe(0);
  reply.release();
  const seen = JSON.stringify(editor.model.requests[0].messages);
  for (const text of ['and mend #12', png(128).toString('base64'), 'test -e src/count.js'])
    expect(seen).toContain(text);
  const stored = JSON.stringify((await editor.callTool('read_goal')).value);
  for (const text of ['Noted.', '"two\\n"', 'two is too few']) expect(stored).toContain(text);

  await page.getByRole('tab', { name: 'Result', selected: true }).waitFor();
  page = await openForm(editor);
  expect([await goalBox(page).inputValue(), await attachments(page)]).toEqual(['', []]);
  expect(await page.getByLabel('Check', { exact: true }).inputValue()).toBe('test -e src/count.js');
}, 300_000);

test("Give to Team is on a selection, a problem and a file, and a repository's settings need an answer", async () => {
  const editor = await editorWith();
  async function give(open) {
    await open();
    await editor.page.getByText('Give to Team').hover({ force: true });
    await editor.page.keyboard.press('Enter');
    return editor.view('Team');
  }
  await showWithProblem(editor);
  await goalBox(await give(() => editor.command('editor.action.showContextMenu'))).waitFor();
  await showWithProblem(editor);
  await goalBox(await give(() => editor.command('editor.action.quickFix'))).waitFor();
  await editor.command('workbench.view.explorer');
  const file = editor.page.getByRole('treeitem', { name: 'my notes.txt' });
  const page = await give(() => file.click({ button: 'right' }));
  await expect
    .poll(() => attachments(page))
    .toEqual(['src/count.js:2-2', 'Problems at src/count.js:2', 'my notes.txt']);

  await editor.write('.vscode/settings.json', '{ "muster.setup": "make tools" }');
  await page.getByText('muster.setup: "make tools"').waitFor();
  expect(await page.getByLabel('Setup').inputValue()).toBe('');
  await page.getByRole('button', { name: 'Use Them' }).click();
  await page.getByText('Set by muster.setup').waitFor();
  expect(await page.getByLabel('Setup').inputValue()).toBe('make tools');
});
