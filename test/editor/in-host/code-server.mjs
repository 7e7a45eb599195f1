// Runs a suite in the extension host of the editor tests' code-server, which has the packaged Muster installed.
import { writeSettings } from '../../../scripts/code-server.mjs';
import { killAll } from '../../../scripts/process-tree.mjs';
import { openBrowser } from '../../support/editor/browser.mjs';
import { sessionProcesses } from '../../support/editor/server.mjs';
import { withRunFolder } from './run-folder.mjs';

/** Gives the names of the tests that passed. A failure carries what the editor logged. */
export const runInCodeServer = (server, suite) =>
  withRunFolder(suite, async ({ folder, project, paths }) => {
    await writeSettings(server.folder, {});
    const browser = await openBrowser(folder);
    try {
      const page = await browser.context.newPage();
      const log = [];
      await page.exposeFunction('codeAutomationLog', (_level, args) => void log.push(args.join(' ')));
      await page.addInitScript('window.codeAutomationExit = (code) => { window.suiteEnd = { code }; };');
      const remote = `vscode-remote://${new URL(server.url).host}`;
      const payload = JSON.stringify(Object.entries(paths).map(([key, path]) => [key, remote + path]));
      await page.goto(`${server.url}/?folder=${encodeURIComponent(project)}&payload=${encodeURIComponent(payload)}`);
      const end = await page.waitForFunction('window.suiteEnd', undefined, { timeout: 480_000 });
      const { code } = await end.jsonValue();
      if (code !== 0) throw new Error(`The suite ended with code ${code}:\n${log.join('\n')}`);
    } finally {
      const leftovers = sessionProcesses(server);
      await browser.close();
      killAll(leftovers);
    }
  });
