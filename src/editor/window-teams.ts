// What a window gives its teams: its folder, settings, storage, models, tools, files and terminals.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Surroundings } from '../app';
import type { SettingsSource } from '../app/settings';
import { sharedStorage } from '../app/shared-storage';
import { shareAnswers, windowMemory } from '../app/window-memory';
import { locateTeams } from '../engine/storage/locations';
import { defaultWorktreeFolder } from '../platform/folders';
import { Refusal } from '../team/model/refusal';
import { editorFiles } from './adapters/editor-files';
import { editorPlacement } from './adapters/editor-placement';
import { editorTools } from './adapters/editor-tools';
import { keyOf } from './adapters/endpoint-keys';
import { fallbackModel } from './adapters/fallback-model';
import { languageModels } from './adapters/language-models';

const editorSettings: SettingsSource = {
  get(key) {
    const { globalValue, workspaceValue } = vscode.workspace.getConfiguration('muster').inspect(key) ?? {};
    return { user: globalValue, repository: workspaceValue };
  },
  contents() {
    const { globalValue, workspaceValue } = vscode.workspace.getConfiguration().inspect('muster') ?? {};
    return { user: { muster: globalValue }, repository: { muster: workspaceValue } };
  },
  onChange: (listener) =>
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('muster')) listener();
    }),
};

/** The names of the workspace's folders. Teams work in the first one. */
export const folderNames = (): string[] => vscode.workspace.workspaceFolders?.map(({ name }) => name) ?? [];

async function locateWindowTeams({ storageUri, globalStorageUri }: vscode.ExtensionContext): Promise<string> {
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder || !storageUri)
    throw new Refusal('NO_TEAM', 'Muster needs a folder to work in. Open one with File > Open Folder, then try again.');
  if (!vscode.workspace.isTrusted) {
    throw new Refusal(
      'NOT_ALLOWED',
      'A team edits files and runs commands, so Muster needs a folder that you trust. Run "Workspaces: Manage Workspace Trust".',
    );
  }
  return locateTeams(globalStorageUri.fsPath, folder.uri.fsPath, storageUri.fsPath);
}

export function windowSurroundings(context: vscode.ExtensionContext): Surroundings {
  // The editor restarts extensions when the first folder changes. With none there is no team, so no tool needs the root.
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? '';
  const shared = sharedStorage(folder, process.env);
  return {
    folder,
    runner: 'window',
    shared,
    async locateTeams() {
      const place = await locateWindowTeams(context);
      await shareAnswers(context.workspaceState, shared.memory);
      return place;
    },
    worktreeFolder: defaultWorktreeFolder(context.globalStorageUri.fsPath, process.env),
    runtime: { dist: join(context.extensionUri.fsPath, 'dist'), node: process.execPath },
    settings: editorSettings,
    memory: windowMemory(context.workspaceState, shared.memory),
    models: languageModels,
    fallbackModel: (models) => fallbackModel(context.globalState, models),
    keyOf: (name, endpoint) => keyOf(context.secrets, name, endpoint),
    editorTools,
    files: editorFiles,
    terminals: editorPlacement(),
  };
}
