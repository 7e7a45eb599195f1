// Combines what two sides have added at the same place in a list in prose. Every line keeps its own line end.
import { posix } from 'node:path';

const MARKUP = /\.(md|markdown|rst|rest)$/i;
/** In files with these names, every line counts as an entry. In other prose, only list items do. */
const LOG = /^(change[-_]?log|changes|history|news|release[-_]?notes|authors|contributors|credits|thanks)(\.[a-z]+)?$/i;
const READ_BY_PROGRAMS = /(^|\/)(CMakeLists|robots|[^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.txt$/i;

const ITEM = /^\s*[-*+] /;
const FENCE = /^\s*(`{3,}|~{3,})/;
const UNDERLINE = /^([=\-~^])\1{2,}\s*$/;

const linesOf = (text: string): string[] => text.match(/[^\n]*\n/g) ?? [];
const hasText = (line: string): boolean => line.trim() !== '';
const isIndented = (line: string): boolean => /^[ \t]/.test(line);

export function isProse(path: string): boolean {
  if (MARKUP.test(path)) return true;
  return /\.txt$/i.test(path) ? !READ_BY_PROGRAMS.test(path) : !posix.extname(path) && LOG.test(posix.basename(path));
}

/** Whether `added` begins in a block of code, or holds one. */
function isCode(path: string, before: string[], added: string[]): boolean {
  // Tildes underline a heading in reStructuredText.
  const fenceOf = (line: string): string | undefined =>
    /\.re?st$/i.test(path) && UNDERLINE.test(line) ? undefined : FENCE.exec(line)?.[1];
  let fence: string | undefined;
  for (const line of before) {
    if (fence === undefined) fence = fenceOf(line);
    else if (fenceOf(line)?.startsWith(fence)) fence = undefined;
  }
  const isFrontMatter = before[0]?.trim() === '---' && before.findLastIndex((line) => line.trim() === '---') === 0;
  const parent = before.findLast((line) => hasText(line) && !isIndented(line)) ?? '';
  const isIndentedBlock = MARKUP.test(path) && isIndented(added.find(hasText) ?? '') && !ITEM.test(parent);
  return fence !== undefined || added.some(fenceOf) || isFrontMatter || isIndentedBlock;
}

interface Section {
  /**
   * The heading with its underline, if it has one. It is empty for the outermost section, which holds all the added
   * lines.
   */
  heading: string;
  level: number;
  lines: string[];
  sections: Section[];
}

function outlineOf(lines: string[]): Section {
  const whole: Section = { heading: '', level: 0, lines: [], sections: [] };
  let open = [whole];
  for (let at = 0; at < lines.length; at++) {
    const [line = '', next = ''] = lines.slice(at, at + 2);
    const underline = hasText(line) && !ITEM.test(line) ? UNDERLINE.exec(next)?.[1] : undefined;
    const level = underline ? '=-~^'.indexOf(underline) + 1 : /^#+(?= )/.exec(line)?.[0].length;
    if (level === undefined) {
      open.at(-1)?.lines.push(line);
      continue;
    }
    const section = { heading: underline ? line + next : line, level, lines: [], sections: [] };
    open = open.filter((outer) => outer.level < level);
    open.at(-1)?.sections.push(section);
    open.push(section);
    if (underline) at++;
  }
  return whole;
}

const entriesIn = ({ lines, sections }: Section): string[] => [
  ...lines.filter(hasText),
  ...sections.flatMap(entriesIn),
];
const textOf = ({ heading, lines, sections }: Section): string =>
  heading + lines.join('') + sections.map(textOf).join('');

function isList(section: Section): boolean {
  const entries = entriesIn(section);
  return ITEM.test(entries[0] ?? '') && entries.every((line) => ITEM.test(line) || isIndented(line));
}

/** The items of a list follow each other directly, and paragraphs keep the empty lines between them. */
function joinLines(ours: string[], theirs: string[]): string[] {
  const added = theirs.slice(theirs.findIndex(hasText), theirs.findLastIndex(hasText) + 1);
  if (!ours.some(hasText)) return added.length > 0 ? theirs : ours;
  if (`\n${ours.join('')}`.includes(`\n${added.join('')}`) || added.length === 0) return ours;
  if (!ITEM.test(added[0] ?? ''))
    return [...ours, ...theirs.slice(hasText(ours.at(-1) ?? '') ? 0 : theirs.findIndex(hasText))];
  const [ourEnd, theirEnd] = [ours.findLastIndex(hasText) + 1, theirs.findLastIndex(hasText) + 1];
  return [...ours.slice(0, ourEnd), ...added, ...(ourEnd < ours.length ? ours.slice(ourEnd) : theirs.slice(theirEnd))];
}

function joinSections(ours: Section, theirs: Section): Section {
  const twinOf = ({ heading }: Section, { sections }: Section): Section | undefined =>
    sections.find((section) => section.heading.trim() === heading.trim());
  const sections = [
    ...ours.sections.map((section) => {
      const twin = twinOf(section, theirs);
      return twin ? joinSections(section, twin) : section;
    }),
    ...theirs.sections.filter((section) => !twinOf(section, ours)),
  ];
  // Deeper headings go first, so that they stay in the section that they were added to, and do not fall under a higher
  // heading that the other side adds.
  sections.sort((one, other) => other.level - one.level);
  return { ...ours, lines: joinLines(ours.lines, theirs.lines), sections };
}

/**
 * Combines what both sides have added after the text `before`, with each heading once. Returns `undefined` if the
 * additions are not part of a list.
 */
export function keepBoth(path: string, before: string, ours: string, theirs: string): string | undefined {
  if ([ours, theirs].some((added) => isCode(path, linesOf(before), linesOf(added)))) return undefined;
  const [one, other] = [outlineOf(linesOf(ours)), outlineOf(linesOf(theirs))];
  return LOG.test(posix.basename(path)) || (isList(one) && isList(other))
    ? textOf(joinSections(one, other))
    : undefined;
}
