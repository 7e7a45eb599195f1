// The extension's side of any page: it loads the page, validates its messages, and updates it while it is visible.
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Muster } from '../../../app';
import type { Disposable } from '../../../engine/emitter';
import { Mirror, type ViewModel } from '../../../presentation/view-models/mirror';
import { messageOf } from '../../../team/model/refusal';
import { offer } from '../notifications';
import { throttle } from '../throttle';

const REFRESH_MS = 100;
const SLOWEST_MS = 2000;
const TICK_MS = 900;
/**
 * Refreshing a page may use this share of the time, so a costly page, such as a board of 10,000 tasks, is refreshed
 * less often.
 */
const SHARE_OF_TIME = 0.05;

/** A component that is on several pages, such as the start form, has a channel of its own. */
const forComponent = z.object({ type: z.string().includes('/') });

export interface Page<Parts, Row, Request> {
  /** Its folder in `webview`. */
  name: string;
  title: string;
  requests: z.ZodType<Request>;
  /** `isRunning` means that the page shows an elapsed time, so it is refreshed on a timer. */
  viewModel(): ViewModel<Parts, Row> & { isRunning?: boolean };
  /** A refusal is shown to the user. */
  receive(request: Request): unknown;
}

export interface Served {
  refresh: () => void;
  /** Disposed of with the page. */
  subscriptions: Disposable[];
}

function html(webview: vscode.Webview, assets: vscode.Uri, name: string, title: string): string {
  const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  const own = webview.cspSource;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${own}; style-src ${own}; font-src ${own}; img-src blob:" />
    <title>${title}</title>
    <link rel="stylesheet" href="${address(`${name}.css`)}" />
  </head>
  <body><script src="${address(`${name}.js`)}"></script></body>
</html>`;
}

export function serve<Parts extends object, Row, Request extends { type: string }>(
  muster: Muster,
  extensionUri: vscode.Uri,
  frame: vscode.WebviewView | vscode.WebviewPanel,
  page: Page<Parts, Row, Request>,
): Served {
  const { webview } = frame;
  /** Undefined until the page is ready. A hidden page is unloaded, and sends `ready` again when it returns. */
  let mirror: Mirror<Parts, Row> | undefined;
  let isDisposed = false;
  let costMs = 0;

  function refreshNow(): void {
    if (isDisposed || !mirror || !frame.visible) return;
    const began = performance.now();
    const viewModel = page.viewModel();
    const update = mirror.update(viewModel);
    costMs = performance.now() - began;
    if (update) void webview.postMessage(update);
    if (viewModel.isRunning) tick();
  }
  const refresh = throttle(() => Math.min(SLOWEST_MS, Math.max(REFRESH_MS, costMs / SHARE_OF_TIME)), refreshNow);
  const tick = throttle(TICK_MS, refresh);

  async function receive(data: unknown): Promise<void> {
    if (forComponent.safeParse(data).success) return;
    const request = page.requests.safeParse(data);
    if (!request.success) {
      muster.env.log.warn(`The ${page.name} sent a message that is not valid: ${request.error.message}`);
      return;
    }
    const isReady = request.data.type === 'ready';
    if (isReady) mirror = undefined;
    // This is called before any other await, so that requests take effect in the order that the page sent them.
    await page.receive(request.data);
    if (isReady) {
      // With no folder or no storage there is no team, and the tree says why.
      await muster.open().catch(() => undefined);
      mirror = new Mirror();
    }
    refreshNow();
  }

  const subscriptions = [
    muster.onDisplayChange(refresh),
    'onDidChangeVisibility' in frame ? frame.onDidChangeVisibility(refresh) : frame.onDidChangeViewState(refresh),
    webview.onDidReceiveMessage((data: unknown) =>
      receive(data).catch((error: unknown) => offer('warning', messageOf(error), { buttons: [], target: {} })),
    ),
  ];
  frame.onDidDispose(() => {
    isDisposed = true;
    vscode.Disposable.from(...subscriptions).dispose();
  });
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = html(webview, assets, page.name, page.title);
  return { refresh, subscriptions };
}
