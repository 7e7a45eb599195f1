const PREVIEW_CHARS = 700;
const PREVIEW_LINES = 14;
/** How many characters are shown before a word that was searched for. */
const LEAD_IN = 60;

/**
 * A code fence, a horizontal rule or a table row. Appending an ellipsis to such a line would change how Markdown reads
 * it.
 */
const MARKUP_LINE = /^(```|~~~|\||[-=*_ ]+$)/;

const withEllipsis = (text: string): string =>
  `${text}${MARKUP_LINE.test(text.slice(text.lastIndexOf('\n') + 1).trim()) ? '\n' : ' '}…`;

/** The part of a text that a collapsed row shows: its start, or the first match of `word` if the start has none. */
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
