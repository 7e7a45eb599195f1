// Makes the pictures of the README and the walkthrough, in the real editor: `node scripts/screenshots.mjs`.
import { join } from 'node:path';
import { busyOptions, busyScript, startBusyTeam } from '../test/support/editor/busy-team.mjs';
import { launchEditor } from '../test/support/editor/launch.mjs';
import { GOAL, reportedGoalOptions, reportedGoalScript } from '../test/support/editor/reported-goal.mjs';
import { startServer } from '../test/support/editor/server.mjs';
import { goalBox, openForm } from '../test/support/editor/start-form.mjs';
import { root } from './project.mjs';

const INBOX = '.pane:has([aria-label^="Inbox"])';

const SETTINGS = {
  'editor.minimap.enabled': false,
  'editor.wordWrap': 'on',
  'workbench.hover.delay': 600_000,
  'window.title': 'Scripted model',
};

/** Takes a picture of the whole window, or of one `part` of it, which is a selector or a locator. */
async function take(editor, name, part = 'body') {
  await editor.command('notifications.clearAll');
  await editor.page.mouse.move(700, 5);
  // Wait for highlights to fade and for the tree to catch up.
  await editor.page.waitForTimeout(1000);
  const area = typeof part === 'string' ? editor.page.locator(part) : part;
  await area.screenshot({ path: join(root, `media/screenshots/${name}.png`) });
}

async function reportedGoal(editor) {
  await editor.command('workbench.action.closeAuxiliaryBar');
  await editor.command('workbench.action.closeSidebar');
  const page = await openForm(editor);
  await goalBox(page).fill(GOAL);
  await take(editor, 'start', page.locator('.start-column'));
  await goalBox(page).press('Enter');
  await page.getByText('The parser is done.').waitFor();
  await take(editor, 'page');
  await page.getByRole('button', { name: 'Reply' }).click();
  await page.getByLabel('Answer formatter').fill('Always an array.');
  await editor.page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Apply 7 Files' }).waitFor();
  await page.getByRole('heading', { name: 'What is left' }).waitFor();
  await take(editor, 'result', '.part.editor');
  await page
    .getByRole('region', { name: 'Evidence' })
    .evaluate((evidence) => evidence.parentElement.scrollTo({ top: evidence.offsetTop + 1 }));
  await take(editor, 'evidence', '.part.editor');

  await page.getByRole('tab', { name: 'Columns' }).click();
  await editor.command('muster.openTask', { task: 'task-3' });
  await page.locator('.added').first().waitFor();
  await take(editor, 'task', '.part.editor');
}

async function busyTeam(editor) {
  await editor.command('workbench.action.closeAuxiliaryBar');
  await startBusyTeam(editor);
  await editor.command('muster.showTeam');
  await editor.command('muster.showBoard');
  await editor.resize('.part.sidebar', 'right', 380);
  const board = await editor.view('Team');
  await editor.rows('1 failed').waitFor();
  await editor.resize(INBOX, 'top', 380);
  await take(editor, 'inbox', INBOX);
  await editor.command('workbench.action.closeSidebar');
  await take(editor, 'board', '.part.editor');
  for (const view of ['Graph', 'Timeline']) {
    await board.getByRole('tab', { name: view }).click();
    await take(editor, view.toLowerCase(), '.part.editor');
  }
}

const scenes = [
  [reportedGoal, { ...reportedGoalOptions, script: reportedGoalScript }],
  [busyTeam, { ...busyOptions, script: busyScript(1500) }],
];

const server = await startServer();
try {
  for (const [stage, options] of scenes) {
    const editor = await launchEditor(server.address, {
      ...options,
      settings: { ...SETTINGS, ...options.settings },
      browser: { viewport: { width: 1560, height: 920 }, deviceScaleFactor: 1.25 },
    });
    await stage(editor).finally(editor.close);
  }
} finally {
  await server.stop();
}
