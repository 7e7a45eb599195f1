import { expect, test } from 'vitest';
import { overflowing, seriousFaults, THEMES, useTheme } from '../support/editor/accessibility.mjs';
import { busyOptions, busyScript, startBusyTeam } from '../support/editor/busy-team.mjs';
import { HOSTILE, LONG_LINE, signsOfMarkup } from '../support/editor/hostile.mjs';
import { call, sharedEditor } from '../support/editor/index.mjs';

const editorWith = sharedEditor({ ...busyOptions, browser: { viewport: { width: 1700, height: 1100 } } });

const COLOR_RULES = ['color-contrast', 'link-in-text-block'];

const showView = (board, name) => board.getByRole('tab', { name }).click();
const card = (board, id) => board.locator(`.card[data-stop="${id}"]`);
const ownerOf = async (editor, id) => (await editor.callTool('team_task_get', { task_id: id })).value.task.owner;

test('a busy team shows at a glance, and its board is run by mouse and by keyboard', async () => {
  const editor = await editorWith(busyScript());
  const { keyboard } = editor.page;
  await startBusyTeam(editor);
  await editor.statusItem('2 need you').waitFor();
  await editor.notification('Port the shop').waitFor();
  expect(await editor.notifications('Port the shop').count()).toBe(1);
  await editor.command('notifications.clearAll');
  await editor.statusItem(/13 working · 31\/200 tasks · ~\$\d\.\d\d/).click();
  const board = await editor.view('Team');
  const column = (name) => board.getByRole('group', { name, exact: true });
  await board.getByRole('button', { name: /^cart failed/ }).waitFor();
  await board.getByRole('button', { name: /^auth task-17 · \d+[sm] · thinking/ }).waitFor();
  expect(await column('In Progress').locator('.card').count()).toBe(15);

  await editor.command('muster.showTeam');
  await editor.rows(/^auth.*task-17 · \d+[sm] · thinking/).waitFor();
  expect((await editor.rows().allInnerTexts()).slice(1, 3).join()).toMatch(/^billing asks.*orders asks/s);
  const colorOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element).color;
  const inTree = await editor.rows(/^auth/).locator('.custom-view-tree-node-item-icon').evaluate(colorOf);
  expect(await card(board, 'task-17').locator('.codicon').evaluate(colorOf)).toBe(inTree);
  expect(await card(board, 'task-23').locator('.codicon').evaluate(colorOf)).not.toBe(inTree);

  await card(board, 'task-194').dragTo(board.getByRole('button', { name: /^search task/ }));
  await expect.poll(() => ownerOf(editor, 'task-194')).toBe('search');
  await card(board, 'task-194').press('ArrowDown');
  await keyboard.press('a');
  await editor.pick('reviews');
  await expect.poll(() => ownerOf(editor, 'task-195')).toBe('reviews');
  await board.getByLabel('Group by').selectOption('By member');
  await card(board, 'task-197').press('a');
  await editor.pick('search');
  await column('search').locator('[data-stop="task-197"]:focus').waitFor();
  await card(board, 'task-196').dragTo(column('auth').getByRole('heading'));
  await column('auth').locator('[data-stop="task-196"]').waitFor();
  await board.getByLabel('Group by').selectOption('By status');

  await board.getByRole('tab', { name: 'Columns' }).press('ArrowRight');
  await board.getByText('Critical path: 13 tasks, 12 to go.').waitFor();
  await card(board, 'task-17').press('ArrowLeft');
  await keyboard.press('Enter');
  const detail = board.getByRole('complementary', { name: 'List the routes of auth' });
  expect(await detail.innerText()).toMatch(/Cost\s1 request · 12,400 tokens · about \$0.04[^]*Work in[^]*Done in/);
  await keyboard.press('Escape');
  await board.locator('.card.critical[data-stop="task-1"]:focus').waitFor();

  await showView(board, 'Timeline');
  await board.getByRole('img', { name: /^Spend went from about \$0.00 to about \$\d/ }).waitFor();
  await board.getByRole('button', { name: /^waiting · .* · task-34$/ }).click();
  await board.getByRole('complementary', { name: 'Port the handlers of billing' }).waitFor();

  await editor.statusItem('Pause All').click();
  await board.locator('.heading').getByText('paused').waitFor();
  await editor.statusItem('Resume').click();
  await editor.statusItem('Pause All').waitFor();
});

test('a transcript streams, folds its calls, and is still there for an archived team after a reload', async () => {
  let finish;
  const finishing = new Promise((resolve) => (finish = resolve));
  const editor = await editorWith(async ({ step }, { stream }) => {
    if (step > 0) return 'Read it.';
    stream('Let me **look**');
    await finishing;
    return [call('read_file', { path: 'src/auth.js' }), call('read_file', { path: 'missing.js' })];
  });
  await editor.callTool('team_create', { team_name: 'crew', members: [{ name: 'ann' }] });
  await editor.command('muster.showTeam');
  await editor.rowAction('Open Transcript', /^ann/);
  let transcript = await editor.view('Transcript');
  await transcript.getByText('Nothing yet').waitFor();
  await editor.callTool('send_message', { recipient: 'ann', content: 'Start now.' });
  await transcript.locator('strong', { hasText: 'look' }).waitFor();
  finish();
  await transcript.getByText('Read it.').waitFor();
  expect(await transcript.getByText('look').count()).toBe(1);
  expect(await transcript.getByText('export const routes').count()).toBe(0);
  await transcript.getByRole('button', { name: 'read_file src/auth.js done' }).click();
  await transcript.getByText('export const routes').waitFor();

  await editor.callTool('team_shutdown');
  await editor.reload();
  transcript = await editor.view('Transcript');
  await transcript.getByText('crew · archived').waitFor();
  await transcript.getByText('Read it.').waitFor();
  await transcript.getByRole('heading').click();
  for (const key of ['ArrowUp', 'Tab', 'Enter']) await editor.page.keyboard.press(key);
  await transcript.getByRole('group', { name: 'error' }).getByText('NOT_FOUND').waitFor();
});

test('hostile text stays text and breaks no narrow layout, and axe finds nothing serious in any theme', async () => {
  const [name, other] = ['ש'.repeat(64), 'W'.repeat(64)];
  const editor = await editorWith(({ step, member }) => {
    if (member === other) return call('run_command', { command: `touch '${HOSTILE}'` });
    const update = { task_id: 'task-1', expected_revision: 2, action: 'complete', result: HOSTILE };
    const ask = call('send_message', { recipient: 'user', subject: HOSTILE, content: HOSTILE });
    return step === 0 ? [HOSTILE, call('team_task_update', update), call('read_file', { path: HOSTILE }), ask] : [];
  });
  for (const [tool, input] of [
    ['team_create', { team_name: HOSTILE, members: [{ name }, { name: other }] }],
    ['send_message', { recipient: name, content: LONG_LINE, delivery: 'quiet' }],
    ['team_task_create', { subject: HOSTILE, description: HOSTILE, owner: name }],
    ['team_task_create', { subject: LONG_LINE, description: LONG_LINE, blocked_by: ['task-1'] }],
    ['team_task_create', { subject: 'Plain', owner: other, blocked_by: ['task-1'] }],
  ])
    expect(await editor.callTool(tool, input)).toMatchObject({ ok: true });
  await editor.statusItem('2 need you').click();
  await editor.command('notifications.clearAll');
  await editor.resize('.part.sidebar', 'right', 48 + 250);
  await editor.command('muster.openTask', { task: 'task-2' });
  await editor.command('muster.openTranscript', { member: name });
  await editor.view('Transcript');
  await editor.command('workbench.action.moveEditorToRightGroup');
  const pages = [];
  for (const title of ['Inbox', 'Team', 'Transcript']) pages.push(await editor.view(title));
  const [inbox, board, transcript] = pages;

  await inbox.locator('.message strong', { hasText: 'bold' }).waitFor();
  expect(await inbox.locator('.queue .markdown').innerText()).toContain('<img src=x onerror=alert(1)> <script>');
  await transcript.getByRole('button', { name: /^read_file/ }).click();
  await transcript.getByRole('group', { name: 'error' }).waitFor();
  await board.getByRole('heading', { name: 'Description' }).waitFor();
  expect(await overflowing(board)).toEqual([]);
  await board.getByLabel('Close').click();

  for (const [index, theme] of Object.keys(THEMES).entries()) {
    await useTheme(editor, theme, pages);
    // Only the rules on colour can tell one theme from another.
    const rules = index === 0 ? undefined : COLOR_RULES;
    async function check(page) {
      expect(await seriousFaults(page, rules), theme).toEqual([]);
      if (index === 0) expect([...(await signsOfMarkup(page)), ...(await overflowing(page))]).toEqual([]);
    }
    await check(inbox);
    await check(transcript);
    for (const [view, part] of Object.entries({
      Conversation: '.speech',
      Timeline: '.lane',
      Graph: '.node',
      Columns: '.column',
    })) {
      await showView(board, view);
      await board.locator(part).first().waitFor();
      await check(board);
    }
    await card(board, 'task-1').click();
    await board.getByRole('heading', { name: 'Result' }).waitFor();
    await check(board);
    await board.getByLabel('Close').click();
  }

  // axe can find a fault here, the page can load nothing, and neither side takes a message that is not valid.
  await inbox.evaluate(`document.querySelector('.sentence').style.opacity = 0.2`);
  expect(await seriousFaults(inbox, COLOR_RULES)).toEqual([expect.stringContaining('color-contrast')]);
  const refused = `new Promise((resolve) => {
    addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective));
    new Image().src = 'data:image/gif;base64,R0lGODlhAQABAAAAACw=';
  })`;
  expect(await inbox.evaluate(refused)).toBe('img-src');
  await inbox.evaluate(
    `dispatchEvent(new MessageEvent('message', { data: { type: 'update', isWhole: true, parts: { team: null, questions: 7 }, rows: [] } }))`,
  );
  await inbox.locator('.queue').getByText('Dismiss').click();
  await editor.statusItem('1 needs you').waitFor();
  await inbox
    .locator('.message .markdown')
    .first()
    .evaluate((text) => {
      text.dataset.file = 'a'.repeat(5000);
      text.click();
    });
  await expect.poll(editor.log).toContain('The inbox sent a message that is not valid');
});
