import * as vscode from 'vscode';
import * as z from 'zod';
import type { Log, Settings } from '../engine/environment';
import type { AgentSetting } from '../hosts/built-in-agents';
import type { PlacementSetting } from '../hosts/panes/placement';
import { nameKey } from '../team/names';

export interface EditorSettings extends Settings {
  terminal: PlacementSetting;
  agents: Record<string, AgentSetting>;
}

const agentSetting = z
  .strictObject({ command: z.string(), args: z.array(z.string()), env: z.record(z.string(), z.string()) })
  .partial();

function readSettings(log: Log): EditorSettings {
  const configuration = vscode.workspace.getConfiguration('muster');
  function read<T>(key: string, shape: z.ZodType<T>): T {
    const value = shape.safeParse(configuration.get(key));
    if (value.success) return value.data;
    log.warn(`The setting muster.${key} is not valid, so its default applies: ${z.prettifyError(value.error)}`);
    return shape.parse(configuration.inspect(key)?.defaultValue);
  }
  return {
    defaultModel: read('defaultModel', z.string()).trim() || undefined,
    providerPriority: read('providerPriority', z.array(z.string())),
    permissions: read('permissions', z.enum(['ask', 'edit', 'auto'])),
    resume: read('resume', z.enum(['ask', 'always'])),
    requestBudget: read('budget.requests', z.int().min(1)),
    maxRunning: read('maxRunning', z.int().min(1)),
    maxTeammates: read('maxTeammates', z.int().min(1).max(64)),
    disabledTools: read('tools.disabled', z.array(z.string())),
    listSynonyms: read('tools.listSynonyms', z.boolean()),
    terminal: read('terminal', z.enum(['panel', 'split', 'editor', 'tmux', 'zellij', 'wezterm', 'iterm2', 'external'])),
    agents: Object.fromEntries(
      Object.entries(read('agents', z.record(z.string(), agentSetting))).map(([name, agent]) => [nameKey(name), agent]),
    ),
  };
}

/** Gives a function for the settings as they are now. */
export function watchSettings(log: Log, { subscriptions }: vscode.ExtensionContext): () => EditorSettings {
  let settings = readSettings(log);
  subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('muster')) settings = readSettings(log);
    }),
  );
  return () => settings;
}
