// Which tools a member's role leaves it. Mail and the board are never taken away by a list of allowed tools.
import type { Profile } from '../model/events';

export const READING = ['read_file', 'list_files', 'search_files'];
export const EDITING = ['write_file', 'edit_file', 'move_file', 'delete_file'];
export const COMMAND = 'run_command';
export const HELPING = ['subagent', 'subagent_fork'];
/** Muster's tools that a role has only if it lists them, once it lists any. */
export const LISTABLE = [...READING, 'get_diagnostics', ...EDITING, COMMAND, 'write_todos', ...HELPING];

/** `*` in a pattern stands for anything. Case does not count, and `-` is `_`. */
export function matchesTool(patterns: string[], name: string): boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d*]/g, '_');
  return patterns.some((pattern) => new RegExp(`^${plain(pattern).replace(/\*+/g, '.*')}$`).test(plain(name)));
}

/** `isListable` is true for every tool that does not come from Muster. */
export function roleAllows(
  { roleFile }: Pick<Profile, 'roleFile'>,
  tool: string,
  isListable = LISTABLE.includes(tool),
): boolean {
  const { allowed, denied = [] } = roleFile ?? {};
  return !matchesTool(denied, tool) && (!isListable || !allowed || matchesTool(allowed, tool));
}

export const canEdit = (profile: Pick<Profile, 'roleFile' | 'readOnly'>): boolean =>
  !profile.readOnly && EDITING.some((tool) => roleAllows(profile, tool));
