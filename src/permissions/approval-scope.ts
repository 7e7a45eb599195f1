import { leadsOut } from '../workspace/paths';
import { commandsIn } from './command-line';

/**
 * Returns the line for matching against allowed prefixes, or `undefined` if an argument goes through a symbolic link to
 * a place outside `root`. A prefix compares only words, and cannot see that.
 */
export async function approvalScopeOf(root: string, cwd: string, line: string): Promise<{ line: string } | undefined> {
  const words = (commandsIn(line) ?? []).flatMap(([, ...args]) => args);
  const exits = await Promise.all(words.map((word) => leadsOut(root, cwd, word)));
  return exits.includes(true) ? undefined : { line };
}
