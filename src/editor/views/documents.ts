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

  /** Shows the text without rendering it, which is safe for any text. */
  async showText(path: string, text: string): Promise<void> {
    await vscode.window.showTextDocument(this.put(path, text), { preview: true });
  }

  /** Renders the Markdown, so all text in it that comes from users or models must be escaped. */
  async showMarkdown(path: string, markdown: string): Promise<void> {
    await vscode.commands.executeCommand('markdown.showPreview', this.put(path, markdown));
  }

  /** Both URIs end in the file's own name, so that the editor detects its language. */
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
