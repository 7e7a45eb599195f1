// Whether the user must be asked. Each function gives the reason to show them, or `undefined` if not.
import type { ApprovalRequest } from '../team/model/events';
import type { Shell } from '../workspace/shell';
import { isAllowed } from './allow-list';

export type Permissions = 'ask' | 'edit' | 'auto';

export interface Rules {
  permissions: Permissions;
  /** Prefixes of commands that need no approval. */
  allowedCommands: string[];
  /** Files and folders in which edits need none, from the workspace folder. `.` is all of it. */
  allowedPaths: string[];
  /** The editor's tools whose calls need none. */
  allowedTools: string[];
}

const STRICTEST_FIRST = ['ask', 'edit', 'auto'];

export const isStricter = (permissions: Permissions, than = 'ask'): boolean =>
  STRICTEST_FIRST.indexOf(permissions) < STRICTEST_FIRST.indexOf(than);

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

/** Whether the user has answered this request beforehand. */
export function isAlwaysAllowed(
  { allowedCommands = [], allowedPaths = [], allowedTools = [] }: Partial<Rules>,
  reach: ApprovalRequest['reach'],
): boolean {
  if (!reach) return false;
  if ('line' in reach) return isAllowed(reach.line, allowedCommands);
  if ('tool' in reach) return allowedTools.includes(reach.tool);
  return reach.paths.every((path) => allowedPaths.some((prefix) => isUnder(path, prefix)));
}
