import * as vscode from 'vscode';
import { createApi } from './api';
import type { MusterApi } from './api/muster';
import { createMuster, type Muster } from './app';
import { registerEditor } from './editor';
import { MemberTerminals } from './editor/views/terminal/member-terminals';
import { windowSurroundings } from './editor/window-teams';

let muster: Muster | undefined;

export function activate(context: vscode.ExtensionContext): MusterApi {
  const log = vscode.window.createOutputChannel('Muster', { log: true });
  context.subscriptions.push(log);
  muster = createMuster({
    ...windowSurroundings(context),
    log,
    showTranscript: (team, member) => terminals.showWhileLive(team, member),
  });
  const terminals = new MemberTerminals(muster);
  registerEditor(muster, context, terminals, log);
  return createApi(muster);
}

export const deactivate = (): Promise<void> | undefined => muster?.close();
