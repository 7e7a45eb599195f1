// What tools do, and which of them a member's role leaves it.
import type { CallKind, Profile } from '../model/events';
import { fitsWildcards } from '../model/text';

/** What a tool does. Its definition says so, and every limit on it follows from that. */
export type Effect =
  | 'reads-team'
  | 'changes-team'
  | 'sends-mail'
  | 'stops-work'
  | 'waits'
  | 'delegates'
  | 'reads-files'
  | 'edits-files'
  | 'runs-commands'
  /** It changes neither files nor what other members do, and may give something new each time. */
  | 'harmless'
  | 'unknown';

export interface ToolFacts {
  name: string;
  effect: Effect;
}

const ONLY_COORDINATES: Effect[] = ['reads-team', 'changes-team', 'sends-mail', 'stops-work', 'waits'];

/**
 * Whether a role that lists its tools must list this one to keep it. The tools for mail and the board are always kept.
 */
export const mustBeListed = ({ effect }: ToolFacts): boolean => !ONLY_COORDINATES.includes(effect);

/** Commands are not covered here. Each is judged by its command line. */
export const needsWriteAccess = ({ effect }: ToolFacts): boolean => effect === 'edits-files' || effect === 'unknown';

export const namesWith = (effect: Effect, tools: ToolFacts[]): string[] =>
  tools.filter((tool) => tool.effect === effect).map(({ name }) => name);

/** What is stored with a call of the tool, or of a tool that does not exist. */
export function callKindOf(tool: ToolFacts | undefined): CallKind {
  if (tool?.effect === 'waits') return 'wait';
  return tool?.effect === 'reads-files' || tool?.effect === 'edits-files' ? 'repeatable' : 'other';
}

/** `*` in a pattern stands for anything. Case does not count, and `-` is `_`. */
export function matchesTool(patterns: string[], name: string): boolean {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d*]/g, '_');
  return patterns.some((pattern) => fitsWildcards(plain(pattern), plain(name)));
}

export type ToolLists = Pick<NonNullable<Profile['roleFile']>, 'allowed' | 'denied'>;

export function roleAllows({ allowed, denied = [] }: ToolLists, tool: ToolFacts): boolean {
  if (matchesTool(denied, tool.name)) return false;
  return !allowed || !mustBeListed(tool) || matchesTool(allowed, tool.name);
}
