// Finds the name that a misspelt one was meant to be.
import leven from 'leven';

const lettersOf = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const sorted = (letters: string): string => letters.split('').sort().join('');

/**
 * Counts the typing mistakes. Two swapped letters count as one. Case, spaces and punctuation have been removed already.
 */
function slipsBetween(written: string, name: string): number {
  const edits = leven(written, name);
  return edits === 2 && sorted(written) === sorted(name) ? 1 : edits;
}

const slipsAllowedIn = ({ length }: string): number => (length < 3 ? 0 : length < 6 ? 1 : length < 12 ? 2 : 3);

/** Returns the one of `names` that is closest to `written`, if any differs by only a few typing mistakes. */
export function nearestName(written: string, names: string[]): string | undefined {
  const letters = lettersOf(written);
  const near = names.flatMap((name) => {
    const own = lettersOf(name);
    const allowed = slipsAllowedIn(own);
    const slips = Math.abs(own.length - letters.length) > allowed ? Infinity : slipsBetween(letters, own);
    return slips <= allowed ? [{ name, slips }] : [];
  });
  return near.sort((a, b) => a.slips - b.slips)[0]?.name;
}
