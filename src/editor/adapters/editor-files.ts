// What only the editor knows about files: encodings, unsaved changes and problems.
import { realpath } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { EditorFiles, Problem } from '../../workspace/workspace';

/** The editor knows a file by the path that it was opened with, which may lead through a link. */
const realFile = ({ fsPath }: vscode.Uri): Promise<string> => realpath(fsPath).catch(() => fsPath);

async function holds(documents: readonly { uri: vscode.Uri }[], file: string): Promise<boolean> {
  const files = await Promise.all(documents.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => realFile(uri)));
  return files.includes(file);
}

export const editorFiles: EditorFiles = {
  decode: async (bytes, file) => vscode.workspace.decode(bytes, { uri: vscode.Uri.file(file) }),

  async encode(text, file, exists) {
    const uri = vscode.Uri.file(file);
    if (!exists) return vscode.workspace.encode(text, { uri });
    const { encoding } = await vscode.workspace.openTextDocument(uri);
    return vscode.workspace.encode(text, { encoding });
  },

  hasUnsavedChanges: (file) =>
    holds(
      [...vscode.workspace.textDocuments, ...vscode.workspace.notebookDocuments].filter(({ isDirty }) => isDirty),
      file,
    ),

  // This looks at tabs, because most language servers ignore a document that was only loaded, for example for an edit.
  isOpen: (file) =>
    holds(
      vscode.window.tabGroups.all
        .flatMap(({ tabs }) => tabs)
        .flatMap(({ input }) => (input instanceof vscode.TabInputText ? [input] : [])),
      file,
    ),

  async problems() {
    const problems: Problem[] = [];
    for (const [uri, diagnostics] of vscode.languages.getDiagnostics()) {
      if (uri.scheme !== 'file' || diagnostics.length === 0) continue;
      const file = await realFile(uri);
      for (const { range, severity, message } of diagnostics) {
        if (severity > vscode.DiagnosticSeverity.Warning) continue;
        const level = severity === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
        problems.push({ file, line: range.start.line + 1, severity: level, message });
      }
    }
    return problems;
  },
};
