// Git finds the files that may match, and only those are read and searched here. So a pattern has its JavaScript
// meaning, and each file is decoded as it would be for the member.
import { isUtf8 } from 'node:buffer';
import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { findFiles, type Scope } from './listing';
import { endsInTime } from './pattern-timeout';
import { readRealFile } from './pinned-paths';
import { MAX_FILE_BYTES } from './text-file';
import { WorkspaceError, type EditorFiles } from './workspace';

const SHOWN_CHARS = 240;
/** The number of files that are read at once. */
const BATCH = 32;

/** Git cannot match in UTF-16, so it is asked for every file that looks like it. */
const WIDE_TEXT = String.raw`\x00[ -~]\x00[ -~]\x00`;
/** For git, a byte order mark stands between the start of the first line and its text. */
const BYTE_ORDER_MARK = '^\ufeff';

/** Lines as grep prints them: `path:number:text` for a match, with `-` for its context. Binary and huge files are passed over. */
export async function* searchFiles(
  editor: EditorFiles,
  scope: Scope,
  { pattern, context }: { pattern: string; context: number },
): AsyncGenerator<string> {
  const expression = compile(pattern);
  // With this option, `$` also matches before a carriage return.
  const forGit = [`(*ANYCRLF)${pattern}`, WIDE_TEXT, ...(pattern.includes('^') ? [BYTE_ORDER_MARK] : [])];
  const paths = await findFiles(scope, pattern.includes('\0') ? undefined : forGit);
  let isFirst = true;
  for (let first = 0; first < paths.length; first += BATCH) {
    scope.signal.throwIfAborted();
    const batch = paths.slice(first, first + BATCH);
    const texts = await Promise.all(batch.map((path) => textOf(editor, resolve(scope.cwd, path)).catch(() => '')));
    for (const [index, path] of batch.entries()) {
      const lines = texts[index] ? texts[index].replace(/\r?\n$/, '').split(/\r?\n/) : [];
      const hits = hitsIn(lines, expression, path);
      let next = 0;
      for (const hit of hits.keys()) {
        const from = Math.max(next, hit - context);
        if (context > 0 && !isFirst && (next === 0 || from > next)) yield '--';
        isFirst = false;
        for (next = from; next <= hit + context && next < lines.length; next++) {
          const mark = hits.has(next) ? ':' : '-';
          yield `${path}${mark}${next + 1}${mark}${excerptAround(lines[next] ?? '', hits.get(next) ?? 0)}`;
        }
      }
    }
  }
}

/** Asking the editor takes milliseconds, so it decodes only what is not UTF-8. */
async function textOf(editor: EditorFiles, file: string): Promise<string> {
  const stats = await lstat(file);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return '';
  const bytes = await readRealFile(file);
  const text = isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder().decode(bytes) : await editor.decode(bytes, file);
  return text.includes('\0') ? '' : text;
}

/** The index of each line that matches, and the column at which it does. */
function hitsIn(lines: string[], expression: RegExp, path: string): Map<number, number> {
  const hits = new Map<number, number>();
  const look = (line: string, index: number): void => {
    const column = line.search(expression);
    if (column >= 0) hits.set(index, column);
  };
  if (endsInTime(() => lines.forEach(look))) return hits;
  throw new WorkspaceError('LIMIT', `The pattern is too slow on ${path}. Simplify it, or narrow the glob.`);
}

function excerptAround(line: string, column: number): string {
  const from = Math.max(0, Math.min(column - SHOWN_CHARS / 2, line.length - SHOWN_CHARS));
  const to = from + SHOWN_CHARS;
  return `${from > 0 ? '…' : ''}${line.slice(from, to).toWellFormed()}${to < line.length ? '…' : ''}`;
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
