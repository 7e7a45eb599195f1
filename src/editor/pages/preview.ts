const PREVIEW_CHARS = 700;
const PREVIEW_LINES = 14;
/** How much stands before a word that was searched for. */
const LEAD_IN = 60;

/** What a folded row shows of a text: its start, or else the place where `word` first is. */
export function previewOf(text: string, word?: RegExp, lines = PREVIEW_LINES): string {
  const part = (from: number): string => {
    const kept = text
      .slice(from, from + PREVIEW_CHARS)
      .split('\n', lines)
      .join('\n');
    const isCut = text.slice(from + kept.length).trim() !== '';
    return from === 0 && !isCut
      ? text
      : `${from > 0 ? '…' : ''}${kept.replace(/^\p{Cs}|\p{Cs}$/gu, '').trimEnd()}${isCut ? ' …' : ''}`;
  };
  const start = part(0);
  if (!word || word.test(start)) return start;
  const at = text.search(word);
  return at < 0 ? start : part(Math.max(at - LEAD_IN, text.lastIndexOf('\n', at) + 1));
}
