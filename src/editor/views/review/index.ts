import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { ChangeFiles } from './change-files';
import type { ChangeTabs } from './change-tabs';
import { registerComments } from './comments';

export function registerReview(muster: Muster, tabs: ChangeTabs): vscode.Disposable {
  const files = new ChangeFiles(muster);
  return vscode.Disposable.from(
    files.register(),
    tabs.register(),
    registerComments(muster, files, () => tabs.commentSent()),
  );
}
