import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Diff } from '../../workspace/changed-lines';

const SCHEME = 'muster';

/** Read-only pages in the editor area. */
export class Documents implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;

  constructor({ subscriptions }: vscode.ExtensionContext) {
    subscriptions.push(vscode.workspace.registerTextDocumentContentProvider(SCHEME, this));
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.path) ?? 'This page was closed by a reload. Open it again from the Muster view.';
  }

  /** As source, so it is safe for any text. */
  async showText(path: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.put(path, text), { preview: true });
  }

  /** Rendered, so only for Markdown in which all text from users and models is escaped. */
  async showMarkdown(path: string, markdown: string): Promise<void> {
    await vscode.commands.executeCommand('markdown.showPreview', this.put(path, markdown));
  }

  /** The file's own name ends both addresses, so that the editor knows its language. */
  async showDiff(folder: string, { path, before, after }: Diff, title: string): Promise<void> {
    const sides = Object.entries({ before, after }).map(([side, text]) =>
      this.put(`${folder}/${side}/${posix.basename(path)}`, text),
    );
    await vscode.commands.executeCommand('vscode.diff', ...sides, title);
  }

  private put(path: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${path}` });
    this.texts.set(uri.path, text);
    this.changes.fire(uri);
    return uri;
  }
}
