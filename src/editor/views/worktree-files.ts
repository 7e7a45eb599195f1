// Files in a member's worktree, for reading. The editor's git extension opens the repository of any `file:` address that
// comes into view, which would put the worktree and its changes into Source Control.
import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';

const SCHEME = 'muster-worktree';
const changes = new vscode.EventEmitter<vscode.Uri>();

/** Also has the editor read the file again, if it has it open. */
export function worktreeUri(file: vscode.Uri): vscode.Uri {
  const uri = file.with({ scheme: SCHEME });
  changes.fire(uri);
  return uri;
}

export const registerWorktreeFiles = (): vscode.Disposable =>
  vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: changes.event,
    provideTextDocumentContent: (uri) => readFile(uri.with({ scheme: 'file' }).fsPath, 'utf8'),
  });
