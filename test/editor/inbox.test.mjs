import { expect, test } from 'vitest';
import { overflowing, seriousFaults } from '../support/editor/accessibility.mjs';
import { call, sharedEditor } from '../support/editor/index.mjs';

const editorWith = sharedEditor({
  files: { 'src/cli.js': 'one\ntwo\nthree\n' },
  browser: { viewport: { width: 1200, height: 1400 } },
});

async function inboxOf(editor) {
  await editor.command('muster.showInbox');
  const inbox = await editor.view('Inbox');
  return Object.assign(inbox, {
    box: inbox.locator('textarea'),
    message: (text) => inbox.locator('.message', { has: inbox.locator('.markdown', { hasText: text }) }),
    contents: () => inbox.locator('.message .markdown').allInnerTexts(),
  });
}

const mailOf = async (editor, name) =>
  (await editor.callTool('read_inbox', { agent_name: name, unread_only: false })).value.messages;

test('by keyboard, the composer completes names, sends quietly, wakes and broadcasts, and receipts follow', async () => {
  const editor = await editorWith();
  const { keyboard } = editor.page;
  await editor.callTool('team_create', { team_name: 'post', members: [{ name: 'ann' }, { name: 'anton' }] });
  const inbox = await inboxOf(editor);
  async function send(text) {
    await keyboard.type(text);
    await keyboard.press('Enter');
    await expect.poll(() => inbox.box.inputValue()).toBe('');
  }
  async function toggleQuiet() {
    for (const key of ['Tab', 'Tab', 'Space', 'Shift+Tab', 'Shift+Tab']) await keyboard.press(key);
  }

  await inbox.box.pressSequentially('@an');
  await expect.poll(() => inbox.getByRole('listbox').getByRole('option').allInnerTexts()).toEqual(['ann', 'anton']);
  expect(await seriousFaults(inbox)).toEqual([]);
  await keyboard.press('Enter');
  await toggleQuiet();
  await keyboard.type('@an');
  await keyboard.press('ArrowDown');
  await keyboard.press('Tab');
  await send('later');
  await inbox.message('later').getByTitle('stored quietly').nth(1).waitFor();
  expect(await mailOf(editor, 'anton')).toMatchObject([{ content: 'later', delivery: 'quiet' }]);

  const reply = editor.model.hold();
  await send('@ann now, please');
  expect((await reply.reached).mail.map(({ content }) => content)).toEqual(['later', 'now, please']);
  await inbox.message('now, please').getByTitle('Delivered').waitFor();
  reply.release();
  await inbox.message('now, please').getByTitle('Seen').waitFor();

  await send('@everyone use tabs');
  expect((await mailOf(editor, 'anton'))[1]).toMatchObject({ from: 'user', content: 'use tabs', delivery: 'wakeup' });

  await inbox.box.fill('@nmae a*b*c');
  await keyboard.press('Enter');
  await inbox.getByText('nobody is called nmae').waitFor();
  expect(await inbox.box.inputValue()).toBe('@nmae a*b*c');
  await inbox.box.fill('@anton a*b*c');
  await keyboard.press('Enter');
  await inbox.message('a*b*c').waitFor();

  await inbox.box.fill('x'.repeat(256 * 1024 + 1));
  await keyboard.press('Enter');
  await inbox.getByText('over 256 KiB').waitFor();
  expect(await inbox.box.inputValue()).toHaveLength(256 * 1024 + 1);
  expect(await overflowing(inbox)).toEqual([]);
});

test('by mouse, a question is answered in place, and threads, filters, search and file links work', async () => {
  const question = call('send_message', { recipient: 'user', content: 'Is src/cli.js:3 right, or [this](../secret)?' });
  const editor = await editorWith(({ step }) => (step === 0 ? question : []));
  await editor.callTool('team_create', {
    team_name: 'post',
    members: [{ name: 'ann', prompt: 'Go.' }, { name: 'bob' }],
  });
  await editor.callTool('send_message', { recipient: 'bob', content: 'A Needle for bob', delivery: 'quiet' });
  const inbox = await inboxOf(editor);
  const openFile = () =>
    editor.evaluate(({ vscode: { window, workspace } }) => {
      const { document, selection } = window.activeTextEditor ?? {};
      return document && `${workspace.asRelativePath(document.uri)}:${selection.start.line + 1}`;
    });

  await inbox.message('right').getByRole('link', { name: 'this' }).click();
  await editor.notification('is outside the workspace').waitFor();
  await inbox.message('right').getByRole('link', { name: 'src/cli.js:3' }).click();
  await expect.poll(openFile).toBe('src/cli.js:3');

  await inbox.locator('.queue').getByText('Reply', { exact: true }).click();
  await editor.page.keyboard.type('Yes.');
  await inbox.getByText('Send', { exact: true }).click();
  await inbox.getByText('1 reply').click();
  await expect.poll(inbox.contents).toEqual(['Is src/cli.js:3 right, or this?', 'Yes.']);
  expect(await inbox.locator('.queue', { hasText: 'your answer' }).count()).toBe(0);
  await inbox.getByText('All Mail').click();
  await inbox.getByLabel('Recipient').selectOption('bob');
  await inbox.getByText('1 reply').click();
  await inbox.getByLabel('Reply to ann', { exact: true }).and(inbox.box).fill('And more.');
  await editor.page.keyboard.press('Enter');
  await inbox.getByText('Thread of 3 messages').waitFor();
  expect((await mailOf(editor, 'ann')).filter(({ from }) => from === 'user')).toMatchObject([
    { content: 'Yes.' },
    { content: 'And more.' },
  ]);
  await inbox.getByText('All Mail').click();
  await inbox.locator('main:focus').waitFor();

  await inbox.getByLabel('Show mail from or to').selectOption('bob');
  await expect.poll(inbox.contents).toEqual(['A Needle for bob']);
  await inbox.getByLabel('Search mail').fill('yes');
  await inbox.getByText('Show All Mail').click();
  await inbox.getByLabel('Search mail').fill('BOB needle');
  await expect.poll(inbox.contents).toEqual(['A Needle for bob']);
  await inbox.getByLabel('Search mail').fill('');
  await inbox.getByLabel('Unread only').click();
  await expect.poll(inbox.contents).not.toContain('Go.');
  expect(await inbox.contents()).toContain('A Needle for bob');
  // Looking at another's mail does not take it from them.
  expect(await mailOf(editor, 'bob')).toMatchObject([{ state: 'queued' }]);
  expect(await mailOf(editor, 'user')).toMatchObject([{ state: 'seen' }]);
});

test('mail to a lead that the user stands in for is left unread until they say so', async () => {
  const editor = await editorWith();
  await editor.command('muster.createTeam', 'mine');
  await editor.callTool('spawn_teammate', { name: 'ann' });
  const toLead = (content, as) =>
    editor.callTool('send_message', { recipient: 'lead', content, delivery: 'quiet' }, { as });
  await toLead('Use tabs.', 'user');
  await toLead('I am ready.', 'ann');
  await editor.callTool('send_message', { recipient: 'user', content: 'For you.', delivery: 'quiet' });
  const inbox = await inboxOf(editor);
  await inbox.message('For you.').getByTitle('Seen').waitFor();
  await inbox.getByText('1 unread for lead').waitFor();
  await inbox.getByText('Mark as Read').click();
  await inbox.message('I am ready.').getByTitle('Seen').waitFor();
  expect(await inbox.message('Use tabs.').locator('.state').textContent()).toBe('queued');
});

test('of 100,000 messages it holds a few and gets only changes, and a draft and the place outlast a reload', async () => {
  const editor = await editorWith();
  const send = (from, count) =>
    editor.evaluate(
      async ({ muster }, [first, end]) => {
        const one = (n) =>
          muster.callTool('send_message', { recipient: 'user', content: `note ${n}.`, delivery: 'quiet' });
        for (let n = first; n < end; n += 1000)
          await Promise.all(Array.from({ length: Math.min(1000, end - n) }, (_, more) => one(n + more)));
      },
      [from, from + count],
    );
  await editor.callTool('team_create', { team_name: 'flood' });
  await send(0, 100_000);
  let inbox = await inboxOf(editor);
  await inbox.message('note 99999.').getByTitle('Seen').waitFor();
  expect((await inbox.contents()).length).toBeLessThan(30);
  await inbox.getByText(/^99,9\d\d unread for you/).waitFor();

  await inbox.evaluate(`heard = []; addEventListener('message', ({ data }) => heard.push(...data.rows))`);
  await send(100_000, 1);
  await inbox.message('note 100000.').getByTitle('Seen').waitFor();
  const heard = await inbox.evaluate('heard.filter(([, row]) => row).map(([, row]) => row.content)');
  expect(new Set(heard)).toEqual(new Set(['note 100000.']));

  const focused = () => inbox.locator('article:focus .markdown').allInnerTexts();
  await inbox.locator('article[tabindex="0"]').press('Home');
  await expect.poll(focused).toEqual(['note 0.']);
  await editor.page.keyboard.press('ArrowDown');
  await expect.poll(focused).toEqual(['note 1.']);

  const inView = () =>
    inbox.locator('.scroller').evaluate((scroller) => {
      const { top } = scroller.getBoundingClientRect();
      const row = [...scroller.querySelectorAll('article')].find((one) => one.getBoundingClientRect().bottom > top + 1);
      return (
        row && `${row.querySelector('.markdown').innerText} at ${Math.round(row.getBoundingClientRect().top - top)}`
      );
    });
  await inbox.box.fill('half a thought');
  await inbox.locator('.scroller').hover();
  await editor.page.mouse.wheel(0, 2_000_000);
  await expect.poll(inView).toMatch(/^note \d{5}\./);
  await inbox.locator('[role=feed][aria-busy=false]').waitFor();
  const place = await inView();
  await send(100_001, 1);

  await editor.command('workbench.view.explorer');
  inbox = await inboxOf(editor);
  await expect.poll(inView).toBe(place);
  await editor.reload();
  inbox = await inboxOf(editor);
  await expect.poll(inView).toBe(place);
  expect(await inbox.box.inputValue()).toBe('half a thought');

  await inbox.getByLabel('Go to the latest').click();
  await inbox.message('note 100001.').waitFor();
  await inbox.getByLabel('Search mail').fill('54321');
  await expect.poll(inbox.contents).toEqual(['note 54321.']);
  await inbox.getByText('Mark as Read').click();
  await inbox.getByText('unread for you').waitFor({ state: 'detached' });
});
