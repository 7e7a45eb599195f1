import { leadsOut } from '../workspace/paths';
import { commandsIn } from './command-line';

/** What a prefix may be matched against. Prefixes judge only words, and a word can name a link that leaves `root`. */
export async function approvalScopeOf(root: string, cwd: string, line: string): Promise<{ line: string } | undefined> {
  const words = (commandsIn(line) ?? []).flatMap(([, ...args]) => args);
  const exits = await Promise.all(words.map((word) => leadsOut(root, cwd, word)));
  return exits.includes(true) ? undefined : { line };
}
