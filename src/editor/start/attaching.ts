// What the editor has to attach to a goal: a selection, problems and files.
import * as vscode from 'vscode';
import type { Attachment } from '../../team/model/events';
import type { StartParts } from '../../view-messages/start';
import type { GivenImage } from '../../workspace/images';
import { rangeName, readProblems, readRange, readUri } from '../chat/attachments';

export type Attached = Attachment | GivenImage;

const MAX_PROBLEMS = 200;

/** The errors and warnings in the workspace's files, errors first. */
const problems = (): [vscode.Uri, vscode.Diagnostic][] =>
  vscode.languages
    .getDiagnostics()
    .filter(([uri]) => vscode.workspace.getWorkspaceFolder(uri))
    .flatMap(([uri, all]) => all.map((one): [vscode.Uri, vscode.Diagnostic] => [uri, one]))
    .filter(([, { severity }]) => severity <= vscode.DiagnosticSeverity.Warning)
    .sort(([, one], [, other]) => one.severity - other.severity);

function selectionIn(editor: vscode.TextEditor | undefined): vscode.Location | undefined {
  if (!editor || editor.selection.isEmpty || editor.document.isClosed) return undefined;
  return new vscode.Location(editor.document.uri, editor.selection);
}

export function attachable(editor: vscode.TextEditor | undefined): StartParts['attachable'] {
  const selection = selectionIn(editor);
  return { selection: selection && rangeName(selection), problems: problems().length };
}

function readAllProblems(): Attachment {
  const all = problems();
  const { name, content } = readProblems(all.slice(0, MAX_PROBLEMS).map(([uri, one]) => [uri, [one]]));
  return { name, content: all.length > MAX_PROBLEMS ? `${content}\n${all.length - MAX_PROBLEMS} more.` : content };
}

export async function readAttachable(
  what: 'file' | 'selection' | 'problems',
  editor: vscode.TextEditor | undefined,
): Promise<Attached[]> {
  if (what === 'problems') return [readAllProblems()];
  if (what === 'selection') {
    const selection = selectionIn(editor);
    return selection ? [await readRange(selection)] : [];
  }
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const uris = await vscode.window.showOpenDialog({ openLabel: 'Attach', canSelectMany: true, defaultUri });
  return Promise.all((uris ?? []).map(readUri));
}

/** In a remote window, a webview gives the address of a file as a `vscode-remote` URI, which is a local file here. */
export function readDropped(address: string): Promise<Attached> {
  const uri = vscode.Uri.parse(address, true);
  return readUri(uri.scheme === 'vscode-remote' ? vscode.Uri.file(uri.path) : uri);
}
