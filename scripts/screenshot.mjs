// Makes media/screenshot.png from the tour, in the real editor: `node scripts/screenshot.mjs`.
import { join } from 'node:path';
import { launchEditor } from '../test/support/editor/launch.mjs';
import { startServer } from '../test/support/editor/server.mjs';
import { initRepository } from '../test/support/repository.mjs';
import { JOBS } from '../tour/plan.mjs';
import { root } from './project.mjs';
import { tourSource } from './tour.mjs';

/** Drags the `edge` of a part of the window until it is at `position`. */
async function drag({ page }, part, edge, position) {
  const { x, y, width } = await page.locator(part).boundingBox();
  const from = { left: [x, y + 200], right: [x + width, y + 200], top: [x + width / 2, y] }[edge];
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...(edge === 'top' ? [from[0], position] : [position, from[1]]), { steps: 3 });
  await page.mouse.up();
}

async function stage(editor) {
  await editor.notificationAction('Start Scripted Tour', 'The model is scripted');
  await editor.rowAction('Use These', 'Check: npm test');
  for (const command of [...JOBS.map(({ check }) => check), 'npm test']) await editor.answerApproval('Allow', command);
  await editor.finishedReply();

  await editor.replyAction('Review Changes');
  await editor.diffLine('--json').waitFor();
  await drag(editor, '.part.sidebar', 'right', 450);
  await drag(editor, '.part.auxiliarybar', 'left', 1130);
  await drag(editor, '.pane:has([aria-label^="Inbox"])', 'top', 400);
  await editor.rows('files changed').hover();
}

const server = await startServer({ companions: [tourSource] });
try {
  const editor = await launchEditor(server.address, {
    project: join(root, 'tour/sample'),
    prepare: initRepository,
    models: [],
    settings: {
      'editor.minimap.enabled': false,
      'editor.wordWrap': 'on',
      'workbench.hover.delay': 600_000,
      'window.title': 'tally',
    },
    browser: { viewport: { width: 1560, height: 920 }, deviceScaleFactor: 1.5 },
  });
  try {
    await stage(editor);
    await editor.screenshot(join(root, 'media/screenshot.png'));
  } finally {
    await editor.close();
  }
} finally {
  await server.stop();
}
