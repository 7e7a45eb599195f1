// Whether the user must be asked. Each function gives the reason to show them, or `undefined` if not.
import type { ApprovalRequest } from '../team/model/events';
import type { Shell } from '../workspace/shell';
import { isHostAmong } from '../workspace/hosts';
import { isAllowed } from './allow-list';

/** Strictest first. */
export const PERMISSIONS = ['ask', 'edit', 'sandbox', 'auto'] as const;
export type Permissions = (typeof PERMISSIONS)[number];

/** The permissions that apply to anything that runs outside the sandbox. */
export type PlainPermissions = Exclude<Permissions, 'sandbox'>;
export const withoutSandbox = (permissions: Permissions): PlainPermissions =>
  permissions === 'sandbox' ? 'edit' : permissions;

export interface Rules {
  permissions: Permissions;
  /** Prefixes of commands that need no approval. */
  allowedCommands: string[];
  /** Files and folders in which edits need no approval, relative to the workspace folder. `.` is the whole folder. */
  allowedPaths: string[];
  /** The editor's tools whose calls need no approval. */
  allowedTools: string[];
  /** The hosts that a sandboxed command or a fetch reaches without asking. */
  allowedHosts: string[];
}

export const isStricter = (permissions: Permissions, than = 'ask'): boolean =>
  PERMISSIONS.indexOf(permissions) < PERMISSIONS.findIndex((one) => one === than);

/** Files that make the editor, git or an agent run programs, or that say what an agent may do. */
const GRANTS_POWER = [
  /(^|\/)\.(git|husky|vscode|devcontainer|claude|pi|codex|gemini|opencode|muster)(\/|$)/,
  /(^|\/)\.github($|\/(agents|chatmodes|copilot|hooks)(\/|$))/,
  /(^|\/)\.(mcp|devcontainer)\.json$/,
  /(^|\/)opencode\.jsonc?$/,
  /\.code-workspace$/,
  // Muster's own settings and the user's lasting answers, for a team that works in the home folder.
  /(^|\/)(\.config|\.local\/state|library\/application support|appdata\/(local|roaming))\/muster(\/|$)/,
];

/** Other spellings reach the same file on macOS and Windows: another case, a trailing dot or space, a stream's name. */
const plainly = (path: string): string => path.toLowerCase().replace(/[. ]*(:[^/]*)?(?=\/|$)/g, '');

/** `path` is relative to the workspace, with `/`. */
export const grantsPower = (path: string): boolean => GRANTS_POWER.some((pattern) => pattern.test(plainly(path)));

/** `paths` are all the names of the files that the edit touches. */
export function judgeEdit(permissions: Permissions, paths: string[]): string | undefined {
  const powerful = paths.find(grantsPower);
  if (powerful !== undefined)
    return `${powerful} can grant permissions or run programs, so changing it always needs approval.`;
  return permissions === 'ask' ? 'muster.permissions is "ask", so every edit needs approval.' : undefined;
}

export function judgeCommand(permissions: Permissions, shell: Shell['name']): string | undefined {
  if (shell === 'PowerShell') return 'Every PowerShell command needs approval. It runs with your rights.';
  return permissions === 'auto' ? undefined : 'A command runs with your rights, and can do anything that you can.';
}

const isUnder = (path: string, prefix: string): boolean => prefix === '.' || `${path}/`.startsWith(`${prefix}/`);

/** Whether one of the user's "always allow" rules covers this request. */
export function isAlwaysAllowed(
  { allowedCommands = [], allowedPaths = [], allowedTools = [], allowedHosts = [] }: Partial<Rules>,
  reach: ApprovalRequest['reach'],
): boolean {
  if (!reach) return false;
  if ('line' in reach) return isAllowed(reach.line, allowedCommands);
  if ('tool' in reach) return allowedTools.includes(reach.tool);
  if ('host' in reach) return isHostAmong(reach.host, allowedHosts);
  return reach.paths.every((path) => allowedPaths.some((prefix) => isUnder(path, prefix)));
}
