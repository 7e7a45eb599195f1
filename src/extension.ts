import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { createApi } from './api';
import type { MusterApi } from './api/muster';
import { registerEditor } from './editor';
import { registerAgents } from './editor/agents';
import { Desk } from './editor/desk';
import { editorFiles } from './editor/adapters/editor-files';
import { editorTools } from './editor/adapters/editor-tools';
import { keyOf } from './editor/adapters/endpoint-keys';
import { fallbackModel } from './editor/adapters/fallback-model';
import { languageModels } from './editor/adapters/language-models';
import { watchSettings } from './editor/settings';
import { MemberTerminals } from './editor/views/terminal/member-terminals';
import type { Environment } from './engine/ports/environment';
import { Hosts } from './engine/ports/host';
import { modelSessionHost } from './hosts/model-session';
import { realDisk } from './journal/disk';
import { withEndpoints } from './models/endpoints';
import { MODEL_HOST } from './team/model/names';
import { builtInTools } from './tools';
import { Toolbox } from './tools/toolbox';
import { sleepAwake } from './workspace/sleep-awake';
import { findShell } from './workspace/shell';
import type { Workspace } from './workspace/workspace';

let desk: Desk | undefined;

export function activate(context: vscode.ExtensionContext): MusterApi {
  const log = vscode.window.createOutputChannel('Muster', { log: true });
  context.subscriptions.push(log);
  const settings = watchSettings(log, context);
  // The editor restarts extensions when the first folder changes. With none there is no team, so no tool needs the root.
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? '';
  const workspace: Workspace = {
    root: existsSync(folder) ? realpathSync.native(folder) : folder,
    home: homedir(),
    editor: editorFiles,
    shell: {
      ...findShell(process.platform, process.env, existsSync),
      withheld: () => Object.values(settings().endpoints).flatMap(({ keyVariable }) => keyVariable ?? []),
    },
  };
  const models = withEndpoints(languageModels, {
    endpoints: () => settings().endpoints,
    keyOf: (name, endpoint) => keyOf(context.secrets, name, endpoint),
  });
  const env: Environment = {
    settings,
    workspace,
    hosts: new Hosts((error) => log.error(String(error))),
    models,
    editorTools,
    fallbackModel: () => fallbackModel(context.globalState, models),
    disk: realDisk,
    now: Date.now,
    sleep: sleepAwake,
    log,
  };
  const tools = builtInTools(workspace);
  const toolbox = new Toolbox(tools, env);
  env.hosts.add(MODEL_HOST, modelSessionHost(env, toolbox));

  desk = new Desk(context, env, toolbox);
  const terminals = new MemberTerminals(desk, settings);
  const addAgent = registerAgents(desk, settings, terminals);
  registerEditor(desk, tools, terminals, log);
  return createApi(desk, addAgent);
}

export const deactivate = (): Promise<void> | undefined => desk?.teams?.close();
