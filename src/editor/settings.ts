import * as vscode from 'vscode';
import * as z from 'zod';
import type { Log, Settings } from '../engine/environment';

function readSettings(log: Log): Settings {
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
  };
}

/** Gives a function for the settings as they are now. */
export function watchSettings(log: Log, { subscriptions }: vscode.ExtensionContext): () => Settings {
  let settings = readSettings(log);
  subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('muster')) settings = readSettings(log);
    }),
  );
  return () => settings;
}
