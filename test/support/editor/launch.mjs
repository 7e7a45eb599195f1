// Opens a scratch project in a window of a running server. A server has one project open at a time.
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeSettings } from '../../../scripts/code-server.mjs';
import { killAll } from '../../../scripts/process-tree.mjs';
import { openBrowser } from './browser.mjs';
import { EditorWindow } from './editor-window.mjs';
import { openLink } from './link.mjs';
import { ScriptedModel } from './scripted-model.mjs';
import { sessionProcesses } from './server.mjs';

/** These put terminals, menus and dialogs in the page, where a test can read them. */
const READABLE = {
  'terminal.integrated.gpuAcceleration': 'off',
  'window.dialogStyle': 'custom',
  'window.confirmBeforeClose': 'never',
  // A view that an earlier command opened may take the focus late.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'files.autoSave': 'off',
};

const isMusterLog = (path) => /muster\.muster\/[^/]*\.log$/.test(path);

/**
 * @param server The `address` of `startServer`.
 * @param options.project A folder to copy; by default the project is empty. `null` opens no folder at all.
 * @param options.files More files for the project, as `{ path: text }`.
 * @param options.prepare Gets the project's folder before the window opens, as `initRepository` does.
 * @param options.settings User settings. The sandbox is offered only if `muster.permissions` is given as `undefined`.
 * @param options.script Answers the model's requests, as in ../script.mjs. `editor.model.script` can be replaced.
 * @param options.models `{ id, name?, maxInputTokens?, requiresAuthorization? }` each. The first is Chat's model.
 * @param options.browser Options for Playwright's context, such as `viewport`.
 */
export async function launchEditor(server, options = {}) {
  const { project, files = {}, settings, script, models = [{ id: 'model' }] } = options;
  const scratch = await mkdtemp(join(server.folder, 'run-'));
  const folder = join(scratch, 'project');
  const logs = join(server.folder, 'data/logs');
  const listLogs = async () => (await readdir(logs, { recursive: true }).catch(() => [])).filter(isMusterLog).sort();
  const olderLogs = await listLogs();

  async function write(path, text) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }

  await (project ? cp(project, folder, { recursive: true }) : mkdir(folder));
  for (const [path, text] of Object.entries(files)) await write(path, text);
  options.prepare?.(folder);
  await writeSettings(server.folder, {
    ...READABLE,
    'muster.review': 'off',
    'muster.permissions': 'edit',
    ...settings,
  });

  const model = new ScriptedModel(script);
  const link = await openLink(server.link, model, models);
  const browser = await openBrowser(scratch, options.browser);
  const url = `${server.url}/?${project === null ? 'ew=true' : `folder=${encodeURIComponent(folder)}`}`;
  const leftovers = [];

  async function openWindow() {
    const window = new EditorWindow(await browser.context.newPage(), link, leftovers);
    await window.load(url);
    return window;
  }

  async function close() {
    leftovers.push(...sessionProcesses(server));
    await browser.close();
    killAll(leftovers);
    await link.close();
    for (const path of [
      scratch,
      join(server.folder, 'state'),
      join(server.folder, 'data/User/globalStorage/muster.muster'),
    ])
      await rm(path, { recursive: true, force: true, maxRetries: 5 });
  }

  /** What Muster has written to its output channel, in this run's extension hosts. */
  async function log() {
    const paths = (await listLogs()).filter((path) => !olderLogs.includes(path));
    return (await Promise.all(paths.map((path) => readFile(join(logs, path), 'utf8')))).join('');
  }

  try {
    return Object.assign(await openWindow(), {
      folder,
      /** For files that the editor's processes write: it is removed only after they have ended. */
      scratch,
      url,
      model,
      read: (path) => readFile(join(folder, path), 'utf8'),
      write,
      log,
      /** Replaces the models on offer, now and after a reload. */
      offerModels: link.offer,
      /** Another window on the same folder, with an extension host of its own. */
      openWindow,
      close,
    });
  } catch (error) {
    await close();
    throw error;
  }
}
