// Models write `\n`. A file keeps the line ends that it has.
import { WorkspaceError } from './workspace';

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** `text` with the line end that `example` uses most. */
export function withLineEndsOf(example: string, text: string): string {
  const crlf = example.split('\r\n').length - 1;
  const all = example.split('\n').length - 1;
  return crlf * 2 > all ? withLf(text).replaceAll('\n', '\r\n') : withLf(text);
}

/** Replaces the one place where `oldText` stands, whatever its line ends, and leaves every other character alone. */
export function replaceOnce(text: string, oldText: string, newText: string): string {
  const plain = withLf(text);
  const wanted = withLf(oldText);
  const start = plain.indexOf(wanted);
  if (start < 0) {
    throw new WorkspaceError(
      'NOT_FOUND',
      'old_text is not in the file. Read the file, and copy the text exactly, indentation included.',
    );
  }
  if (plain.includes(wanted, start + 1)) {
    throw new WorkspaceError(
      'INVALID_ARGUMENT',
      'old_text is in the file more than once. Add the lines around it to make it unique.',
    );
  }
  const from = advance(text, 0, start);
  const to = advance(text, from, wanted.length);
  // Where line ends are mixed, those of the lines that are touched count.
  const lineEnd = text.indexOf('\n', to - 1);
  const example = lineEnd < 0 ? text : text.slice(from, lineEnd + 1);
  return text.slice(0, from) + withLineEndsOf(example, newText) + text.slice(to);
}

/** The index `count` characters after `index`, where `\r\n` counts as one. */
function advance(text: string, index: number, count: number): number {
  for (let left = count; left > 0; left--) index += text.startsWith('\r\n', index) ? 2 : 1;
  return index;
}
