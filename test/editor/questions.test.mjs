// Members' questions on a small screen, and the member's worktree beside the user's repository.
import { expect, test } from 'vitest';
import { overflowing, seriousFaults, useTheme } from '../support/editor/accessibility.mjs';
import { call, openEditor } from '../support/editor/index.mjs';
import { initRepository } from '../support/repository.mjs';

const ask = (content, choices) => call('send_message', { recipient: 'user', content, choices });
const ANN = [
  [
    call('write_file', { path: 'src/new.js', content: 'new\n' }),
    ask('I wrote src/new.js, and the project mixes two styles of indenting. Which one should the new files follow?', [
      'Tabs',
      'Two spaces, as the formatter of the project has it',
    ]),
    ask('The server needs a port that is free on your machine, and that no other service of yours uses. Which one?'),
  ],
  'I have asked, and wait for the answers before I go on with the rest of the work on the command line parser.',
];

test('two questions leave room for the mail, each waits for its own answer, and the notification goes with the last', async () => {
  const editor = await openEditor({
    files: { 'a.txt': 'a\n' },
    prepare: initRepository,
    script: ({ step }) => ANN[step] ?? 'Understood.',
    browser: { viewport: { width: 1280, height: 800 } },
  });
  await editor.callTool('team_create', { team_name: 'crew', members: [{ name: 'ann' }] });
  await editor.callTool('team_task_create', { subject: 'Write it', owner: 'ann' });
  const notification = editor.notification('ann asks');
  await editor.notificationAction('Show Inbox', 'ann asks');
  const inbox = await editor.view('Inbox');
  const questions = inbox.locator('.queue article');
  await questions.nth(1).waitFor();
  expect((await inbox.locator('.scroller').boundingBox()).height).toBeGreaterThan(50);

  await inbox.locator('.queue').getByRole('link', { name: 'src/new.js' }).click();
  await editor.page.locator('.tab.active', { hasText: 'new.js' }).waitFor();
  // The git extension would open the worktree of a `file:` address.
  const scheme = () => editor.evaluate(({ vscode }) => vscode.window.activeTextEditor?.document.uri.scheme);
  await expect.poll(scheme).toBe('muster-worktree');
  await editor.command('muster.openTerminal', { member: 'ann' });
  await editor.terminal(/2\..Two.spaces/).waitFor();
  await useTheme(editor, 'Light Modern', [inbox]);
  await editor.resize('.part.sidebar', 'right', 220);
  await expect.poll(() => overflowing(inbox)).toEqual([]);
  expect((await inbox.getByLabel('Recipient').boundingBox()).width).toBeGreaterThan(60);
  expect(await seriousFaults(inbox)).toEqual([]);

  await inbox.getByRole('button', { name: 'Tabs' }).click();
  await expect.poll(() => questions.allInnerTexts()).toEqual([expect.stringContaining('needs a port')]);
  await editor.notification('needs a port').waitFor();
  await editor.typeInTerminal('8080');
  await notification.waitFor({ state: 'detached' });
  const { messages } = (await editor.callTool('read_inbox', { agent_name: 'ann', unread_only: false })).value;
  expect(messages.filter(({ from }) => from === 'user')).toMatchObject([
    { content: 'Tabs', replyTo: 'msg-2' },
    { content: '8080', replyTo: 'msg-3' },
  ]);
});
