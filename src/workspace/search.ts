import { createContext, Script } from 'node:vm';
import type { Found } from './listing';
import { loadText } from './text-file';
import { WorkspaceError, type EditorFiles } from './workspace';

const SHOWN_CHARS = 240;
const PATTERN_TIMEOUT_MS = 1000;

/** Matching runs as a script only to get a timeout: a model's pattern can backtrack for hours, on the editor's thread. */
const runMatch = new Script('match()');

/** Lines as `path:number: text`. Binary and huge files are passed over. */
export async function* searchFiles(
  editor: EditorFiles,
  files: AsyncIterable<Found>,
  source: string,
): AsyncGenerator<string> {
  const pattern = compile(source);
  const scope = createContext();
  for await (const found of files) {
    const loaded = found.isLink ? undefined : await loadText(editor, found).catch(() => undefined);
    if (!loaded) continue;
    const lines = loaded.text.split(/\r?\n/);
    const hits: number[] = [];
    scope.match = () => lines.forEach((line, index) => pattern.test(line) && hits.push(index));
    try {
      runMatch.runInContext(scope, { timeout: PATTERN_TIMEOUT_MS });
    } catch {
      throw new WorkspaceError('LIMIT', `The pattern is too slow on ${found.shown}. Simplify it, or narrow the glob.`);
    }
    for (const index of hits) {
      yield `${found.shown}:${index + 1}: ${lines[index]?.trim().slice(0, SHOWN_CHARS).toWellFormed() ?? ''}`;
    }
  }
}

function compile(source: string): RegExp {
  try {
    return source.startsWith('(?i)') ? new RegExp(source.slice('(?i)'.length), 'i') : new RegExp(source);
  } catch (error) {
    throw new WorkspaceError(
      'INVALID_ARGUMENT',
      `${String(error)}. Put a backslash before ( [ { * + ? to match it as text.`,
    );
  }
}
