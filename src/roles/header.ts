// Splits a role file into its header's fields and its body. The agents that own these files forgive much that YAML does
// not, so the header is cut into fields by its lines, and each value is read on its own.
import { Unreadable } from './unreadable';

export interface Field {
  /** The key as it was written. */
  key: string;
  /** All that follows the colon, up to the next field. */
  value: string;
  line: number;
}

/** The fields, keyed by `keyOf`. */
export type Header = Map<string, Field>;

/** `disallowedTools` is also written `disallowed-tools` and `Disallowed_Tools`. */
const keyOf = (written: string): string => written.toLowerCase().replace(/[-_ ]/g, '');

/** Reading a value as YAML takes up to a thousand times its size in memory. */
const MAX_HEADER_BYTES = 32 * 1024;

const RULE = /^\s*-{3,}\s*$/;
const FENCE = /^\s*(`{3,}|~{3,})(chatagent|chatmode|markdown|md|yaml)?\s*$/;
const BEFORE_HEADER = /^\s*(<!--.*-->\s*)?$/;
const KEY = /^["']?([A-Za-z][\w-]*)["']?\s*[:：](.*)$/;
/** How the lines of an example in a description begin. */
const DIALOGUE = /^(context|user|assistant|examples?|commentary|https?)$/;

/**
 * Removes trailing spaces, which editors hide, and turns leading tabs into spaces, because YAML does not accept tabs as
 * indentation.
 */
const asTyped = (line: string): string => line.trimEnd().replace(/^[\t ]+/, (indent) => indent.replaceAll('\t', '  '));

const indentOf = (line = ''): string => /^\s*/.exec(line)?.[0] ?? '';

function fieldsIn(lines: string[], firstLine: number, known: string[]): Header {
  const header: Header = new Map();
  const margin = indentOf(lines.find((line) => line.trim()));
  let field: Field | undefined;
  let isSpilling = false;
  for (const [index, indented] of lines.entries()) {
    const text = asTyped(indented.startsWith(margin) ? indented.slice(margin.length) : indented);
    const line = firstLine + index;
    const [, written = '', value = ''] = KEY.exec(text) ?? [];
    const key = keyOf(written);
    const isInDescription = keyOf(field?.key ?? '') === 'description';
    const isProse =
      isInDescription && (known.includes(key) ? isSpilling && header.has(key) : isSpilling || DIALOGUE.test(key));
    if (key && !isProse) {
      if (known.includes(key) && header.has(key)) throw new Unreadable(`${written} is given twice`, line);
      header.set(key, (field = { key: written, value, line }));
      isSpilling = false;
    } else if (text.startsWith('#') && !isSpilling) {
      continue;
    } else if (field) {
      field.value += `\n${text}`;
      isSpilling ||= isInDescription && /^\S/.test(text);
    } else if (text.trim()) {
      throw new Unreadable('this line of the header is not of the form "key: value"', line);
    }
  }
  return header;
}

/** `known` lists the keys that have a meaning, normalised as by `keyOf`. */
export function splitRoleFile(text: string, known: string[]): { header: Header; body: string } {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const isContent = (line: string): boolean => !BEFORE_HEADER.test(line);
  // A file that was pasted from a chat still has its fence.
  const [, fence] = FENCE.exec(lines.find(isContent) ?? '') ?? [];
  if (fence && lines.at(-1)?.trim() === fence) {
    lines[lines.findIndex(isContent)] = '';
    lines.pop();
  }
  const start = lines.findIndex(isContent);
  const startsField = (line = ''): boolean => known.includes(keyOf(KEY.exec(line.trim())?.[1] ?? ''));
  if (!RULE.test(lines[start] ?? '')) {
    // Taking a misplaced header for instructions would drop the role's limits.
    const late = lines.findIndex((line, index) => RULE.test(line) && startsField(lines[index + 1]));
    if (late >= 0) throw new Unreadable('the header must come first in the file', late + 1);
    if (startsField(lines[start])) throw new Unreadable('the header has no opening line', start + 1);
    return { header: new Map(), body: lines.join('\n').trim() };
  }
  // A `---` line among the indented lines of a value is part of that value, and does not end the header.
  const margin = indentOf(lines[start]).length;
  const isSetIn = (line?: string): boolean => indentOf(line).length > margin;
  const isInValue = (index: number): boolean => {
    let next = index + 1;
    while (next < lines.length && !isContent(lines[next] ?? '')) next++;
    return isSetIn(lines[index]) && (isSetIn(lines[next]) || startsField(lines[next]));
  };
  const end = lines.findIndex((line, index) => index > start && RULE.test(line) && !isInValue(index));
  if (end < 0) throw new Unreadable('the header has no closing line', start + 1);
  const fields = lines.slice(start + 1, end);
  if (Buffer.byteLength(fields.join('\n')) > MAX_HEADER_BYTES)
    throw new Unreadable('the header is over 32 KiB, and long text belongs below it', start + 1);
  return {
    header: fieldsIn(fields, start + 2, known),
    body: lines
      .slice(end + 1)
      .join('\n')
      .trim(),
  };
}
