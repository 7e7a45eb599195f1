const PREVIEW_CHARS = 700;
const PREVIEW_LINES = 14;
/** How much stands before a word that was searched for. */
const LEAD_IN = 60;

/** A code fence, a rule or a table's row, which Markdown would read otherwise with anything after it. */
const MARKUP_LINE = /^(```|~~~|\||[-=*_ ]+$)/;

const withEllipsis = (text: string): string =>
  `${text}${MARKUP_LINE.test(text.slice(text.lastIndexOf('\n') + 1).trim()) ? '\n' : ' '}…`;

/** What a folded row shows of a text: its start, or else the place where `word` first is. */
export function previewOf(text: string, word?: RegExp, lines = PREVIEW_LINES): string {
  const part = (from: number): string => {
    const kept = text
      .slice(from, from + PREVIEW_CHARS)
      .split('\n', lines)
      .join('\n');
    const isCut = text.slice(from + kept.length).trim() !== '';
    if (from === 0 && !isCut) return text;
    const shown = `${from > 0 ? '…' : ''}${kept.replace(/^\p{Cs}|\p{Cs}$/gu, '').trimEnd()}`;
    return isCut ? withEllipsis(shown) : shown;
  };
  const start = part(0);
  if (!word || word.test(start)) return start;
  const at = text.search(word);
  return at < 0 ? start : part(Math.max(at - LEAD_IN, text.lastIndexOf('\n', at) + 1));
}
