// Format 1 did not store two outcomes in its events. This code derives them exactly as that release did, which defines
// what those journals mean. It must never change, and must not use the current tools or rules.
import type { CallKind, Profile, ToolCall } from '../model/events';
import { fitsWildcards } from '../model/text';

const READING = ['read_file', 'list_files', 'search_files'];
const EDITING = ['write_file', 'edit_file', 'move_file', 'delete_file'];

export function callKindInFormat1({ name }: ToolCall, { host }: Profile): CallKind {
  if (name === 'wait_agent') return 'wait';
  if (host !== 'model') return name === 'step' ? 'step' : 'other';
  return READING.includes(name) || EDITING.includes(name) ? 'repeatable' : 'other';
}

function matches(patterns: string[], tool: string): boolean {
  const plain = (pattern: string): string => pattern.toLowerCase().replace(/[^a-z\d*]/g, '_');
  return patterns.some((pattern) => fitsWildcards(plain(pattern), tool));
}

/** Adds whether the role leaves a tool that edits, unless the profile says so. */
export function completeProfile(profile: Profile): Profile {
  const { roleFile } = profile;
  if (!roleFile || roleFile.edits !== undefined) return profile;
  const { allowed, denied = [] } = roleFile;
  const edits = EDITING.some((tool) => !matches(denied, tool) && (!allowed || matches(allowed, tool)));
  return { ...profile, roleFile: { ...roleFile, edits } };
}
