// Connects pages to the `StartHost`. All pages of a window share one, which is loaded on first use.
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Muster } from '../../../app';
import { answerRepositorySettings } from '../../../app/user-actions/lasting-answers';
import { startTeam, type StartWish } from '../../../app/user-actions/start';
import { messageOf } from '../../../team/model/refusal';
import { askRoles } from '../../commands/template-commands';
import type { StartHost } from '../../start/start-host.lazy';

const forStartForm = z.object({ type: z.string().startsWith('start/') });

const hosts = new WeakMap<Muster, Promise<StartHost>>();

/** The last active text editor. None is active while a page has the focus, and the page may be covering it. */
let lastEditor: vscode.TextEditor | undefined;

export function followActiveEditor(): vscode.Disposable {
  lastEditor = vscode.window.activeTextEditor;
  return vscode.window.onDidChangeActiveTextEditor((editor) => (lastEditor = editor ?? lastEditor));
}

async function start(muster: Muster, wish: StartWish): Promise<void> {
  const roles = wish.template === undefined ? undefined : await askRoles(muster, wish.template, false);
  const team = await startTeam(muster, { ...wish, roles });
  await vscode.commands.executeCommand('muster.showBoard', { team: team.id });
}

export function startHost(muster: Muster, context: vscode.ExtensionContext): Promise<StartHost> {
  const host =
    hosts.get(muster) ??
    import('../../start/start-host.lazy').then(({ StartHost }) =>
      StartHost.open(muster, context, {
        start: (wish) => start(muster, wish),
        answerSettings: (shown, isUsed) => answerRepositorySettings(muster, shown, isUsed),
        lastEditor: () => lastEditor,
      }),
    );
  hosts.set(muster, host);
  return host;
}

export function serveStartForm(
  muster: Muster,
  context: vscode.ExtensionContext,
  webview: vscode.Webview,
): vscode.Disposable {
  const logError = (error: unknown): void => muster.env.log.warn(`The start form: ${messageOf(error)}`);
  return vscode.Disposable.from(
    webview.onDidReceiveMessage((data: unknown) => {
      if (!forStartForm.safeParse(data).success) return;
      startHost(muster, context)
        .then((host) => host.receive(webview, data))
        .catch(logError);
    }),
    { dispose: () => hosts.get(muster)?.then((host) => host.forget(webview), logError) },
  );
}
