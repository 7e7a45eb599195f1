// The editor shows an extension's README and changelog with every relative address removed, so such a picture is broken
// and such a link does nothing. This rewrites those pages for a package that has no repository to point them at.

const RELATIVE = String.raw`\((?!\w+:|#)([^)#\s]+)[^)]*\)`;
const PICTURE = new RegExp(String.raw`!\[[^\]]*\]${RELATIVE}(?:(?:\r?\n){2})?`, 'g');
const LINK = new RegExp(String.raw`\[([^\]]+)\]${RELATIVE}`, 'g');

const WHERE_FILES_ARE =
  'The pages that are named above are in the folder of the installed extension. In desktop VS Code, that is ' +
  '`.vscode/extensions/muster.muster-<version>` in your home folder.';

/** Leaves out the pictures, and gives the path of each linked file as text. */
export function withoutRelativeLinks(markdown) {
  const unpictured = markdown.replace(PICTURE, '');
  const unlinked = unpictured.replace(LINK, (_, text, path) =>
    text.replaceAll('`', '') === path ? `\`${path}\`` : `${text} (\`${path}\`)`,
  );
  return unlinked === unpictured ? unlinked : `${unlinked}\n---\n\n${WHERE_FILES_ARE}\n`;
}
