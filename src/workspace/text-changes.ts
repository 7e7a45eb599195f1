// Replacing and adding text, whatever its line ends. Every other character is left alone.
import { withLf, withLineEndsOf } from './line-ends';
import { WorkspaceError } from './workspace';

/** The largest number of changed places that a result names. */
const MAX_PLACES = 20;

export type TextChange = { oldText: string; newText: string; everywhere?: boolean } | { append: string };

/** `text` replaces the characters from `from` up to `to`. */
interface Splice {
  from: number;
  to: number;
  text: string;
}

type Span = [from: number, to: number];

/** Makes the changes in order, and says which lines of the result they are in. */
export function changeText(original: string, changes: TextChange[]): { text: string; landed: string } {
  let text = original;
  let spans: Span[] = [];
  let count = 0;
  for (const [index, change] of changes.entries()) {
    const which = changes.length > 1 ? `Nothing was changed. In edit ${index + 1}, ` : '';
    const splices = 'append' in change ? [appending(text, change.append)] : replacing(text, change, which);
    spans = [...spans, ...splices.slice(0, MAX_PLACES).map(({ from, to }): Span => [from, to])].map(([from, to]) => [
      startAfter(splices, from),
      endAfter(splices, to),
    ]);
    count += splices.length;
    text = spliced(text, splices);
  }
  const ranges = spans.sort(([a], [b]) => a - b).map((span) => linesOf(text, span));
  const named = [...new Set(ranges.slice(0, MAX_PLACES))].join(', ');
  const more = count > MAX_PLACES ? ` and ${count - MAX_PLACES} more places` : '';
  return { text, landed: `${/\D/.test(named) ? 'lines' : 'line'} ${named}${more}` };
}

function appending(text: string, addition: string): Splice {
  const gap = text === '' || text.endsWith('\n') || /^\r?\n/.test(addition) ? '' : '\n';
  const end = text.endsWith('\n') && !addition.endsWith('\n') ? '\n' : '';
  return { from: text.length, to: text.length, text: withLineEndsOf(text, gap + addition + end) };
}

function replacing(text: string, change: Exclude<TextChange, { append: string }>, which: string): Splice[] {
  const plain = withLf(text);
  const wanted = withLf(change.oldText);
  const first = plain.indexOf(wanted);
  if (first < 0) {
    throw new WorkspaceError(
      'NOT_FOUND',
      `${which}old_text is not in the file. Read the file, and copy the text exactly, with its indentation and without line numbers.`,
    );
  }
  const second = plain.indexOf(wanted, first + 1);
  if (second >= 0 && !change.everywhere) {
    throw new WorkspaceError(
      'INVALID_ARGUMENT',
      `${which}old_text is in the file more than once, first in lines ${lineAt(plain, first)} and ${lineAt(plain, second)}. Add the lines around it to make it unique, or set replace_all.`,
    );
  }
  const inLastLine = withLineEndsOf(text, change.newText);
  const splices: Splice[] = [];
  let to = 0;
  let lineEnd = 0;
  for (let at = first, passed = 0; at >= 0; passed = at + wanted.length, at = plain.indexOf(wanted, passed)) {
    const from = advance(text, to, at - passed);
    to = advance(text, from, wanted.length);
    if (lineEnd >= 0 && lineEnd < to) lineEnd = text.indexOf('\n', to - 1);
    // If the file mixes line ends, the new text gets those of the lines that it touches.
    const example = text.slice(from, to - 1) + text.slice(Math.max(to - 1, lineEnd - 1), lineEnd + 1);
    splices.push({ from, to, text: lineEnd < 0 ? inLastLine : withLineEndsOf(example, change.newText) });
  }
  return splices;
}

/** The index `count` characters after `index`, where `\r\n` counts as one. */
function advance(text: string, index: number, count: number): number {
  for (let left = count; left > 0; left--) index += text.startsWith('\r\n', index) ? 2 : 1;
  return index;
}

function spliced(text: string, splices: Splice[]): string {
  const parts = splices.map((splice, index) => text.slice(splices[index - 1]?.to ?? 0, splice.from) + splice.text);
  return parts.join('') + text.slice(splices.at(-1)?.to);
}

const growthOf = (splices: Splice[]): number =>
  splices.reduce((sum, { from, to, text }) => sum + text.length - (to - from), 0);

/** Where a span starts once the splices are made. One that starts inside a splice starts with it. */
function startAfter(splices: Splice[], index: number): number {
  const start = splices.find(({ from, to }) => from < index && index < to)?.from ?? index;
  return start + growthOf(splices.filter(({ from }) => from < start));
}

function endAfter(splices: Splice[], index: number): number {
  const end = splices.find(({ from, to }) => from < index && index < to)?.to ?? index;
  return end + growthOf(splices.filter(({ to }) => to <= end));
}

function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

function linesOf(text: string, [from, to]: Span): string {
  const [first, last] = [lineAt(text, from), lineAt(text, Math.max(from, to - 1))];
  return first === last ? String(first) : `${first}-${last}`;
}
