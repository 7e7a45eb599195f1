// Makes the pictures of the README and the walkthrough, in the real editor: `node scripts/screenshots.mjs`.
import { join } from 'node:path';
import { busyOptions, busyScript, startBusyTeam } from '../test/support/editor/busy-team.mjs';
import { launchEditor } from '../test/support/editor/launch.mjs';
import { startServer } from '../test/support/editor/server.mjs';
import { initRepository } from '../test/support/repository.mjs';
import { JOBS } from '../tour/plan.mjs';
import { root } from './project.mjs';
import { tourSource } from './tour.mjs';

const INBOX = '.pane:has([aria-label^="Inbox"])';

const SETTINGS = {
  'editor.minimap.enabled': false,
  'editor.wordWrap': 'on',
  'workbench.hover.delay': 600_000,
  'window.title': 'Scripted model',
};

/** Of the whole window, or of one `part` of it. */
async function take(editor, name, part = 'body') {
  await editor.command('notifications.clearAll');
  await editor.page.mouse.move(700, 5);
  // For highlights to fade, and the tree to catch up.
  await editor.page.waitForTimeout(1000);
  await editor.page.locator(part).screenshot({ path: join(root, `media/screenshots/${name}.png`) });
}

async function tour(editor) {
  await editor.notificationAction('Start Scripted Tour', 'The model is scripted');
  await editor.rowAction('Use These', 'Check: npm test');
  await editor.resize('.part.sidebar', 'right', 450);
  await editor.resize(INBOX, 'top', 380);
  const commands = [...JOBS.map(({ check }) => check), 'npm test'];
  for (const command of commands) {
    await editor.rowWith('Allow', command).waitFor();
    if (command === commands[1]) await take(editor, 'team', '.pane:has([aria-label^="Team Section"])');
    if (command === commands[1]) await take(editor, 'inbox', INBOX);
    await editor.answerApproval('Allow', command);
  }
  await editor.finishedReply();

  await editor.replyAction('Review Changes');
  await editor.diffLine('--json').waitFor();
  await editor.resize('.part.auxiliarybar', 'left', 1130);
  await take(editor, 'review');

  await editor.command('workbench.action.closeAuxiliaryBar');
  await editor.command('workbench.action.closeSidebar');
  await editor.command('muster.openTask', { task: 'task-3' });
  await (await editor.view('Board')).locator('.added').first().waitFor();
  await take(editor, 'task', '.part.editor');
}

async function busyTeam(editor) {
  await editor.command('workbench.action.closeAuxiliaryBar');
  await startBusyTeam(editor);
  await editor.command('muster.showTeam');
  await editor.command('muster.showBoard');
  await editor.resize('.part.sidebar', 'right', 380);
  const board = await editor.view('Board');
  await editor.rows('1 failed').waitFor();
  await take(editor, 'board');
  for (const view of ['Graph', 'Timeline']) {
    await board.getByRole('tab', { name: view }).click();
    await take(editor, view.toLowerCase(), '.part.editor');
  }
}

const scenes = [
  [tour, { project: join(root, 'tour/sample'), prepare: initRepository, models: [] }],
  [busyTeam, { ...busyOptions, script: busyScript(1500) }],
];

const server = await startServer({ companions: [tourSource] });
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
