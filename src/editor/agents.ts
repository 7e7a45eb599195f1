// The hosts of agents outside Muster, as this window's settings and terminals make them.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { AgentDriver } from '../engine/ports/agent';
import type { Disposable } from '../engine/emitter';
import { createGateway } from '../gateway';
import { agentHost, type Surroundings } from '../hosts/agent';
import { builtInAgents } from '../hosts/built-in-agents';
import { createPanes } from '../hosts/panes';
import type { Desk } from './desk';
import type { EditorSettings } from './settings';
import { editorPlacement } from './adapters/editor-placement';
import type { MemberTerminals } from './views/terminal/member-terminals';

export type AddAgent = (name: string, driver: AgentDriver) => Disposable;

/** Adds the built-in agents and those of `muster.agents`, and gives the function that adds more. */
export function registerAgents(desk: Desk, settings: () => EditorSettings, terminals: MemberTerminals): AddAgent {
  const { context, env, toolbox } = desk;
  const runtime = { dist: join(context.extensionUri.fsPath, 'dist'), node: process.execPath };
  const surroundings: Surroundings = {
    env,
    toolbox,
    gateway: createGateway((error) => env.log.error(error)),
    panes: createPanes({ runtime, placement: () => settings().terminal, editor: editorPlacement(), env: process.env }),
    folderOf: ({ id }) => join(desk.storage ?? '', id),
    showTranscript: ({ id }, member) => {
      const team = desk.teams?.get(id);
      if (team) terminals.showWhileLive(team, member);
    },
  };
  const addAgent: AddAgent = (name, driver) => env.hosts.add(name, agentHost(driver, surroundings));

  // A driver reads its entry anew each time, so only names that come or go matter here.
  const added = new Map<string, Disposable>();
  function followSettings(): void {
    const drivers = builtInAgents(() => settings().agents, runtime);
    for (const [name, host] of added) if (!drivers.has(name) && added.delete(name)) host.dispose();
    for (const [name, driver] of drivers) if (!env.hosts.get(name)) added.set(name, addAgent(name, driver));
  }
  followSettings();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('muster.agents')) followSettings();
    }),
  );
  return addAgent;
}
