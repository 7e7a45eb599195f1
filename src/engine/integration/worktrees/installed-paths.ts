// Package managers write absolute paths into scripts and editable installs. This points such files at another folder.
import { pathToFileURL } from 'node:url';

/**
 * The files that make Python import a package from outside its environment, and pip's record of the package's source.
 */
export const EDITABLE_INSTALL = /(\.pth|\.egg-link|(^|[\\/])(_*editable[^\\/]*\.py|direct_url\.json))$/;
/** The scripts of a virtual environment, and those that pnpm puts in node_modules/.bin. */
const SCRIPT = /[\\/](\.?bin|Scripts)[\\/][^\\/]+$/;
/** Older Linux kernels cut off a longer first line. */
const MAX_SHEBANG_CHARS = 127;

export const mayHoldPaths = (file: string): boolean => EDITABLE_INSTALL.test(file) || SCRIPT.test(file);

/** The ways a folder's path is written: in a URL, in a Python or JSON string, and plainly. */
const spellingsOf = (folder: string): string[] => [pathToFileURL(folder).href, folder.replaceAll('\\', '\\\\'), folder];

/** `text` with each path in or at the folder `from` moved to `to`. */
export function movePaths(text: string, from: string, to: string): string {
  const [old, moved] = [spellingsOf(from), spellingsOf(to)];
  const any = old
    .map((spelling) => spelling.replace(/[^\w]/g, (char) => (char < '\x7f' ? `\\${char}` : char)))
    .join('|');
  return text.replace(
    new RegExp(`(?<![\\w.])(?:${any})(?=[\\\\/'":;]|$)`, 'gm'),
    (found) => moved[old.indexOf(found)] ?? found,
  );
}

/**
 * Quotes the bare paths in a moved script, since a worktree's path may be long or contain spaces. Pip does the same.
 */
export const withQuotedPaths = (script: string): string =>
  script
    .replace(/^#!(\/.*\/bin\/python[\d.]*)$(?=\n)/m, (line, python: string, at: number) =>
      at === 0 && (python.includes(' ') || line.length > MAX_SHEBANG_CHARS)
        ? `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''`
        : line,
    )
    .replace(/(?<=\bVIRTUAL_ENV[= ])\/.* .*$/gm, '"$&"');
