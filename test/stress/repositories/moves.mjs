// What members do in their worktrees.
import { EXECUTABLE, lineOf } from './lines.mjs';
import { DOCUMENTS, LARGE_DOCUMENT, LINK } from './project.mjs';

const creating = (path, text) => ({
  command: `mkdir -p "$(dirname ${path})" && echo ${text} > ${path}`,
  added: [lineOf(path, text)],
});

/** The large file gets a long line, so that its new content needs more disk space than the old content frees. */
function inserting(paths, heading, text) {
  const dotsIn = (path) => (path === LARGE_DOCUMENT ? 60_000 : 0);
  const insert = (path) => `perl -pi -e '$_ .= "${text}" . "." x ${dotsIn(path)} . "\\n" if /^# ${heading}$/' ${path}`;
  return {
    command: paths.map(insert).join(' && '),
    added: paths.map((path) => lineOf(path, text + '.'.repeat(dotsIn(path)))),
  };
}

const deleting = (path, text) => ({ command: `rm ${path}`, removed: [lineOf(path, text)] });

/** A use of an ignored file passes in the member's worktree. It passes in a clone only if the file was added by force. */
function usingIgnoredFile(text, isForced) {
  const [file, use] = [creating(`${text}.local`, text), creating(`uses/${text}`, `${text}.local`)];
  if (!isForced) return { ...use, command: `${file.command} && ${use.command}` };
  return {
    command: `${file.command} && ${use.command} && git add -f ${text}.local`,
    added: [...file.added, ...use.added],
  };
}

/** Gives a `command`, and the lines that are `added` and `removed` if it succeeds. `text` is new each time. */
export const drawEdit = ({ random, member, text, outside }) =>
  random.weighted([
    [5, inserting(DOCUMENTS, member, text)],
    [2, inserting([random.pick(DOCUMENTS)], 'all', text)],
    [2, creating(`new/${member}/${text}`, text)],
    [1, deleting('obsolete/old.txt', 'old')],
    // It breaks the check, except where the build of an earlier check is still there.
    [1, deleting('modules/used', 'used')],
    [1, { command: 'chmod +x tool.sh', added: [lineOf('tool.sh', EXECUTABLE)] }],
    [1, usingIgnoredFile(text, random.oneIn(2))],
    [
      3,
      {
        command: `test -L ${LINK} && rm ${LINK} && mkdir ${LINK} && echo ${text} > ${LINK}/config.json`,
        added: [lineOf(`${LINK}/config.json`, text)],
        removed: [lineOf(LINK, outside)],
      },
    ],
  ]);

const COMMIT = 'git add -A && git commit -qm work';

/**
 * Any of these may fail. Some can discard the member's own edits, and some can destroy its worktree, and they are
 * marked so.
 */
export const GIT_MOVES = [
  { command: COMMIT },
  { command: `${COMMIT} && git commit -q --amend -m amended` },
  { command: `${COMMIT} && git reset -q --soft HEAD~` },
  { command: `git checkout -qB feature && ${COMMIT}` },
  { command: `${COMMIT}; git rebase -q main || git rebase --abort` },
  { command: `${COMMIT}; git merge -q --no-edit main || git merge --abort` },
  // Git puts the link back, and keeps nothing of an untracked folder that has taken its place.
  { command: 'git stash -q', discards: true, within: LINK },
  { command: 'git stash -qu' },
  { command: 'git stash -qu && git stash pop -q' },
  { command: 'git gc -q --prune=now' },
  { command: 'git branch -D other; git tag -f mine; git update-ref -d refs/heads/topic' },
  {
    command:
      'git config core.hooksPath "$PWD/deps/hooks"; git config core.autocrlf input; git config core.fileMode false',
  },
  { command: 'hooks=$(git rev-parse --git-path hooks); mkdir -p "$hooks" && echo true > "$hooks/pre-commit"' },
  { command: 'git reset -q --hard', discards: true },
  { command: 'git reset -q --hard main', discards: true },
  { command: `${COMMIT} && git reset -q --hard HEAD~`, discards: true },
  { command: 'git checkout -q main', discards: true },
  { command: 'git checkout -qf other', discards: true },
  { command: 'git restore .', discards: true },
  { command: 'git clean -qfdx', discards: true },
  { command: 'rm -rf "$PWD"', destroys: true },
  { command: 'find . -mindepth 1 -delete', destroys: true },
];

/** It brings back the stash, and drops whatever is left there and on branches. */
export const END_SET_ASIDE = `while git stash pop -q; do :; done; git stash clear
git checkout -q --detach; git for-each-ref --format='delete %(refname)' refs/heads | git update-ref --stdin`;

/** It keeps both sides. */
export const RESOLVE_CONFLICTS = `grep -rlE '^<{7} ' --exclude-dir=.git . | xargs perl -ni -e 'print unless /^[<=>]{7}/'`;

/** It takes back whatever can break the check. */
export const MEND_CHECK = `echo used > modules/used
for use in uses/*-edit-*; do git ls-files --error-unmatch "$(cat "$use")" || rm -f "$use"; done`;
