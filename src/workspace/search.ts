import { endsInTime } from './pattern-timeout';
import type { Found } from './listing';
import { loadText } from './text-file';
import { WorkspaceError, type EditorFiles } from './workspace';

const SHOWN_CHARS = 240;

/** Lines as `path:number: text`. Binary and huge files are passed over. */
export async function* searchFiles(
  editor: EditorFiles,
  files: AsyncIterable<Found>,
  source: string,
): AsyncGenerator<string> {
  const pattern = compile(source);
  for await (const found of files) {
    const loaded = found.isLink ? undefined : await loadText(editor, found).catch(() => undefined);
    if (!loaded) continue;
    const lines = loaded.text.split(/\r?\n/);
    const hits: number[] = [];
    if (!endsInTime(() => lines.forEach((line, index) => pattern.test(line) && hits.push(index)))) {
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
