// Resolves conflicts in which both sides only add to a list in prose, such as a changelog, by keeping both additions.
import { fieldsOf, type Git } from './git';
import { isProse, keepBoth } from './prose-lists';

/** Each byte is one character, so text and names in any encoding come out as they went in. */
const BYTES = 'latin1';
const PLAIN_FILE = '100644';

/** `text` holds conflicts in the diff3 style. Returns it with all of them resolved, or `undefined` if any cannot be. */
function withoutConflicts(path: string, text: string, [ours, theirs]: readonly [string, string]): string | undefined {
  const conflict = new RegExp(
    `^<+ ${ours}.*\\r?\\n([^]*?)^\\|+ [0-9a-f]+.*\\r?\\n([^]*?)^=+\\r?\\n([^]*?)^>+ ${theirs}.*\\r?\\n`,
    'gm',
  );
  let joined = '';
  let end = 0;
  for (const { 0: whole, 1: one = '', 2: base = '', 3: other = '', index } of text.matchAll(conflict)) {
    // If the last line has no line end, adding after it changes it, so `base` is not a prefix and the conflict stays.
    if (!one.startsWith(base) || !other.startsWith(base) || one === base || other === base) return undefined;
    joined += text.slice(end, index) + base;
    const both = keepBoth(path, joined, one.slice(base.length), other.slice(base.length));
    if (both === undefined) return undefined;
    joined += both;
    end = index + whole.length;
  }
  return end === 0 ? undefined : joined + text.slice(end);
}

/** Returns a copy of `tree` in which one existing file has new content. */
async function withBlob(git: Git, tree: string, [name = '', ...rest]: string[], blob: string): Promise<string> {
  const entries = (await git.run(['ls-tree', '-z', tree])).output.toString(BYTES).split('\0');
  const at = entries.findIndex((entry) => entry.slice(entry.indexOf('\t') + 1) === Buffer.from(name).toString(BYTES));
  const [entry = '', old = ''] = /^\S+ \S+ (\S+)[^]*/.exec(entries[at] ?? '') ?? [];
  entries[at] = entry.replace(old, rest.length > 0 ? await withBlob(git, old, rest, blob) : blob);
  return git.line(['mktree', '-z'], { input: Buffer.from(entries.join('\0'), BYTES) });
}

/**
 * Resolves as many of `conflicts` as it can in `tree`, which is the merge of the commits `sides`. Other files stay as
 * they are.
 */
export async function joinAddedLines(
  git: Git,
  sides: readonly [string, string],
  { tree, conflicts }: { tree: string; conflicts: string[] },
): Promise<{ tree: string; conflicts: string[]; joined: string[] }> {
  const joined: string[] = [];
  if (!conflicts.some(isProse)) return { tree, conflicts, joined };

  // Only the diff3 style shows the original lines, and each side's lines in full.
  const { output } = await git.run(
    ['-c', 'merge.conflictStyle=diff3', 'merge-tree', '--write-tree', '-z', '--no-messages', ...sides],
    { expect: [1] },
  );
  const [marked = '', ...stages] = fieldsOf(output);
  const isOnBothSides = (path: string): boolean =>
    [2, 3].every((side) => stages.some((stage) => stage.startsWith(PLAIN_FILE) && stage.endsWith(` ${side}\t${path}`)));

  for (const path of conflicts.filter(isProse).filter(isOnBothSides)) {
    const { output: content } = await git.run(['cat-file', 'blob', `${marked}:${path}`]);
    const text = withoutConflicts(path, content.toString(BYTES), sides);
    if (text === undefined) continue;
    const blob = await git.line(['hash-object', '-w', '--stdin'], { input: Buffer.from(text, BYTES) });
    tree = await withBlob(git, tree, path.split('/'), blob);
    joined.push(path);
  }
  return { tree, conflicts: conflicts.filter((path) => !joined.includes(path)), joined };
}
