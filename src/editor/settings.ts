import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Log, Settings } from '../engine/ports/environment';
import type { AgentSetting } from '../hosts/built-in-agents';
import type { PlacementSetting } from '../hosts/panes/placement';
import { endpoint, endpointName, type Endpoint } from '../models/endpoints/endpoint';
import { MAX_TEAMMATES } from '../team/model/limits';
import { nameKey } from '../team/model/names';
import { withinConsents } from './agreed-settings';
import { consentsIn, storedConsents } from './consents';
import { currentCommands } from './project-command-settings';

export interface EditorSettings extends Settings {
  terminal: PlacementSetting;
  agents: Record<string, AgentSetting>;
  endpoints: Record<string, Endpoint>;
}

const agentSetting = z
  .strictObject({ command: z.string(), args: z.array(z.string()), env: z.record(z.string(), z.string()) })
  .partial();

const command = z.string().trim();
/** A timer cannot be set for much more than 24 days. */
const seconds = z
  .number()
  .positive()
  .max(86_400)
  .transform((value) => value * 1000);
const hooks = z
  .strictObject({ taskCreated: command, taskCompleted: command, memberIdle: command, teamFinished: command })
  .partial();
const price = z.partialRecord(
  z.enum(['input', 'output', 'cacheRead', 'cacheWrite', 'request']),
  z.number().nonnegative(),
);
const folder = z
  .string()
  .trim()
  .transform((path) => path.replace(/^~(?=$|[\\/])/, homedir()))
  .refine((path) => !path || isAbsolute(path), 'must be a full path');

/** One that is not valid hides no other. */
export function readEndpoints(log: Log): Record<string, Endpoint> {
  const entries = Object.entries(vscode.workspace.getConfiguration('muster').get<object | null>('endpoints') ?? {});
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const { data, error } = z.tuple([endpointName, endpoint]).safeParse(entry);
      if (error) log.warn(`The endpoint ${entry[0]} is not valid, so it is ignored: ${z.prettifyError(error)}`);
      return data ? [data] : [];
    }),
  );
}

function readSettings(log: Log, { globalStorageUri, workspaceState }: vscode.ExtensionContext): EditorSettings {
  const configuration = vscode.workspace.getConfiguration('muster');
  const consents = consentsIn(workspaceState);
  const { unanswered, valueOf, isSet } = withinConsents(configuration, consents);
  function read<T>(key: string, shape: z.ZodType<T>): T {
    const value = shape.safeParse(valueOf(key));
    if (value.success) return value.data;
    log.warn(`The setting muster.${key} is not valid, so it is ignored: ${z.prettifyError(value.error)}`);
    const { globalValue, defaultValue } = configuration.inspect(key) ?? {};
    return shape.safeParse(globalValue).data ?? shape.parse(defaultValue);
  }
  const commandsSet = ['setup', 'check', 'finalCheck', 'copyFiles'].some(isSet)
    ? {
        ...(isSet('setup') && { setup: read('setup', command) }),
        ...(isSet('check') && { check: read('check', command) }),
        ...(isSet('copyFiles') && { copyFiles: read('copyFiles', z.array(z.string().trim().min(1))) }),
      }
    : undefined;
  return {
    defaultModel: read('defaultModel', z.string()).trim() || undefined,
    providerPriority: read('providerPriority', z.array(z.string())),
    permissions: read('permissions', z.enum(['ask', 'edit', 'auto'])),
    resume: read('resume', z.enum(['ask', 'always'])),
    allowedCommands: [...read('allowedCommands', z.array(z.string())), ...consents.commands],
    allowedPaths: consents.paths,
    allowedTools: consents.tools,
    memberTools: read('memberTools', z.array(z.string())),
    endpoints: readEndpoints(log),
    planApprover: read('planApprover', z.enum(['user', 'lead'])),
    unanswered,
    budget: {
      requests: read('budget.requests', z.int().min(1)),
      tokens: read('budget.tokens', z.int().min(1).nullable()) ?? undefined,
      cost: read('budget.cost', z.number().positive().nullable()) ?? undefined,
    },
    prices: read('prices', z.record(z.string(), price)),
    maxExchanges: read('maxExchanges', z.int().min(1)),
    stallTimeoutMs: read('stallTimeout', seconds),
    maxRunning: read('maxRunning', z.int().min(1)),
    maxTeammates: read('maxTeammates', z.int().min(1).max(MAX_TEAMMATES)),
    disabledTools: read('tools.disabled', z.array(z.string())),
    listSynonyms: read('tools.listSynonyms', z.boolean()),
    isolation: read('isolation', z.enum(['auto', 'worktree', 'shared'])),
    worktreeFolder: read('worktreeFolder', folder) || join(globalStorageUri.fsPath, 'worktrees'),
    get projectCommands() {
      return currentCommands(workspaceState, commandsSet);
    },
    finalCheck: read('finalCheck', command),
    checkTimeoutMs: read('checkTimeout', seconds),
    hooks: read('hooks', hooks),
    hookTimeoutMs: read('hookTimeout', seconds),
    terminal: read('terminal', z.enum(['panel', 'split', 'editor', 'tmux', 'zellij', 'wezterm', 'iterm2', 'external'])),
    agents: Object.fromEntries(
      Object.entries(read('agents', z.record(z.string(), agentSetting))).map(([name, agent]) => [nameKey(name), agent]),
    ),
  };
}

/** Gives a function for the settings as they are now. */
export function watchSettings(log: Log, context: vscode.ExtensionContext): () => EditorSettings {
  let settings = readSettings(log, context);
  let consents = storedConsents(context.workspaceState);
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('muster')) settings = readSettings(log, context);
    }),
  );
  return () => {
    const latest = storedConsents(context.workspaceState);
    if (latest !== consents) [consents, settings] = [latest, readSettings(log, context)];
    return settings;
  };
}
