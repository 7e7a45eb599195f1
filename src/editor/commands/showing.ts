// Giving the user what a command has made.
import * as vscode from 'vscode';
import { inWidget } from '../../presentation/plain';
import { answered } from './asking';

export const say = (sentence: string): void => void vscode.window.showInformationMessage(inWidget(sentence));

export async function saveAs(name: string, text: string, filters: Record<string, string[]>): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const uri = answered(
    await vscode.window.showSaveDialog({
      title: `Save ${name}`,
      defaultUri: folder && vscode.Uri.joinPath(folder, name),
      filters,
    }),
  );
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  await vscode.window.showTextDocument(uri);
}
