// Runs a suite inside an extension host: desktop VS Code's where that can be had, else code-server's.
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { bundleForHost } from '../../../scripts/build.mjs';
import { writeSettings } from '../../../scripts/code-server.mjs';
import { cache, hasDisplay, runProgram } from '../../../scripts/prerequisites.mjs';
import { killAll } from '../../../scripts/process-tree.mjs';
import { buildTour, copySample } from '../../../scripts/tour.mjs';
import { openBrowser } from './browser.mjs';
import { sessionProcesses } from './server.mjs';

/** `suite` is a module that exports `run`. Gives the editor's exit code, and what it logged. */
export async function runInHost(server, suite) {
  const scratch = await mkdtemp(join(server.folder, 'run-'));
  try {
    const [project, extensionDevelopmentPath] = await Promise.all([copySample(scratch), buildTour(scratch)]);
    // Inside an extension's folder, or the editor could not tell whose `vscode` it imports.
    const extensionTestsPath = join(extensionDevelopmentPath, 'suite.js');
    await bundleForHost(suite, extensionTestsPath);
    const run = { server, scratch, project, paths: { extensionDevelopmentPath, extensionTestsPath } };
    const desktop = hasDisplay && (await findDesktop());
    return await (desktop ? runOnDesktop(desktop, run) : runInCodeServer(run));
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

const findDesktop = () =>
  downloadAndUnzipVSCode({ cachePath: join(cache, 'vscode') }).catch((error) =>
    console.warn(`Desktop VS Code could not be downloaded (${error.message}), so code-server is used instead.`),
  );

async function runOnDesktop(vscodeExecutablePath, { server, scratch, project, paths }) {
  const folders = [`--user-data-dir=${join(scratch, 'data')}`, `--extensions-dir=${join(scratch, 'extensions')}`];
  const cli = resolveCliPathFromVSCodeExecutablePath(vscodeExecutablePath);
  await writeSettings(scratch, {});
  const installed = runProgram(cli, [...folders, `--install-extension=${server.vsix}`], { stdio: 'pipe' });
  if (installed.status !== 0) return { code: installed.status, log: installed.stderr };
  return { code: await runTests({ vscodeExecutablePath, ...paths, launchArgs: [project, ...folders] }), log: '' };
}

async function runInCodeServer({ server, scratch, project, paths }) {
  await writeSettings(server.folder, {});
  const browser = await openBrowser(scratch);
  try {
    const page = await browser.context.newPage();
    const log = [];
    await page.exposeFunction('codeAutomationLog', (_level, args) => void log.push(args.join(' ')));
    await page.addInitScript('window.codeAutomationExit = (code) => { window.suiteEnd = { code }; };');
    const remote = `vscode-remote://${new URL(server.url).host}`;
    const payload = JSON.stringify(Object.entries(paths).map(([key, path]) => [key, remote + path]));
    await page.goto(`${server.url}/?folder=${encodeURIComponent(project)}&payload=${encodeURIComponent(payload)}`);
    const end = await page.waitForFunction('window.suiteEnd', undefined, { timeout: 120_000 });
    return { ...(await end.jsonValue()), log: log.join('\n') };
  } finally {
    const leftovers = sessionProcesses(server);
    await browser.close();
    killAll(leftovers);
  }
}
