// Tells the welcome view, the walkthrough and the palette whether there is a team, and whether anything could lead one.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { usableHosts } from '../../engine/profiles/resolve-profile';
import { watchPalette } from './palette';
import { throttle } from './throttle';

/** The editor does not announce every model that arrives, so a view that says there is none looks again for a minute. */
const LOOK_AGAIN_MS = 2000;
const LOOKS = 30;

/** Listing models starts their providers, so this looks only while the welcome view shows. */
export function watchReadiness(muster: Muster, tree: vscode.TreeView<unknown>): vscode.Disposable {
  let looksLeft = 0;
  async function look(): Promise<void> {
    const { isTrusted, workspaceFolders } = vscode.workspace;
    if (!tree.visible || muster.teams?.selected || !isTrusted || !workspaceFolders) return;
    const hasModel = (await usableHosts(muster.env)).length > 0;
    await vscode.commands.executeCommand('setContext', 'muster.hasNoModel', !hasModel);
    if (!hasModel && looksLeft-- > 0) lookLater();
  }
  const lookOnce = (): void => void look().catch((error: unknown) => muster.env.log.warn(String(error)));
  const lookLater = throttle(LOOK_AGAIN_MS, lookOnce);
  function lookNow(): void {
    looksLeft = LOOKS;
    lookOnce();
  }

  lookNow();
  return vscode.Disposable.from(
    watchPalette(muster),
    tree.onDidChangeVisibility(lookNow),
    vscode.lm.onDidChangeChatModels(lookNow),
    vscode.window.onDidChangeWindowState(lookNow),
    vscode.workspace.onDidChangeConfiguration(lookNow),
    vscode.workspace.onDidGrantWorkspaceTrust(lookNow),
    muster.onChange(({ events }) => {
      if (events) return;
      void vscode.commands.executeCommand('setContext', 'muster.hasTeam', muster.teams?.selected !== undefined);
      lookNow();
    }),
  );
}
