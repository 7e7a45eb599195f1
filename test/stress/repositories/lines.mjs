// Folders and commits as sets of lines. No line is written twice, so each one shows who wrote it and where it went.
import { git } from '../../support/repository.mjs';

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** An executable file counts as having this line too. A link has its target as its one line. */
export const EXECUTABLE = '(executable)';

export const lineOf = (path, text) => `${path}: ${text}`;
export const pathOf = (line) => line.slice(0, line.indexOf(': '));

/** For a failure's message. */
export const listed = (lines) => `${lines.length} × [${lines.slice(0, 4).map((line) => line.slice(0, 50))}]`;

/** Takes what `filesOf` gives for one path, or nothing for a file that is not there. */
export function linesOfFile(path, file) {
  if (file === undefined) return [];
  const texts = file.slice(file.indexOf(' ') + 1).split('\n');
  if (texts.length > 1 && texts.at(-1) === '') texts.pop();
  if (file.startsWith('1007')) texts.push(EXECUTABLE);
  return texts.map((text) => lineOf(path, text));
}

export const linesOfFiles = (files) =>
  new Set(Object.entries(files).flatMap(([path, file]) => linesOfFile(path, file)));

/** The lines that are only in `after`, and those that are only in `before`. */
export const difference = (before, after) => ({
  added: [...after].filter((line) => !before.has(line)),
  removed: [...before].filter((line) => !after.has(line)),
});

/** The same for two commits. */
export function changeBetween(root, { from, to }) {
  const [before, after] = [new Set(), new Set()];
  let path;
  for (const row of git(root, 'diff-tree', '-r', '--unified=0', from, to).split('\n')) {
    if (row.startsWith('diff --git ')) path = row.slice(row.lastIndexOf(' b/') + 3);
    else if (/^(new|new file) mode 100755/.test(row)) after.add(lineOf(path, EXECUTABLE));
    else if (/^(old|deleted file) mode 100755/.test(row)) before.add(lineOf(path, EXECUTABLE));
    else if (/^\+(?!\+\+ )/.test(row)) after.add(lineOf(path, row.slice(1)));
    else if (/^-(?!-- )/.test(row)) before.add(lineOf(path, row.slice(1)));
  }
  return difference(before, after);
}

export const linesOfCommit = (root, commit) => new Set(changeBetween(root, { from: EMPTY_TREE, to: commit }).added);
