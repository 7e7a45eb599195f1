// The user's repository as a case finds it: two branches, a stash, uncommitted work, and a link to a folder outside.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/repository.mjs';

export const MEMBERS = ['ann', 'bob'];

export const LARGE_DOCUMENT = 'large.txt';
/** Each has a heading for every author, and one for all. Only lines under that last one can conflict. */
export const DOCUMENTS = ['docs/a.txt', 'docs/b.txt', LARGE_DOCUMENT, 'private.txt'];
export const LINK = 'vendor';

/** The check builds `modules` into an ignored folder. Each file in `uses` names a file that must then be there. */
export const COMMANDS = {
  setup: 'mkdir -p deps && : > deps/installed',
  check: 'sh check.sh',
  copyFiles: [],
};
const CHECK = `test -e deps/installed || exit 1
mkdir -p build && cp modules/* build || exit 1
for use in uses/*; do read -r path < "$use"; test -e "$path" || { echo "$use is broken"; exit 1; }; done
`;

/** The same for the user and the members, whatever git configuration this machine has. */
export const ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@localhost',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@localhost',
};

export const shell = (cwd, script) =>
  execFileSync('sh', ['-ec', script], {
    cwd,
    env: { ...process.env, ...ENVIRONMENT },
    stdio: 'pipe',
    encoding: 'utf8',
  });

/** The lines compress well, so a disk can have space for a large document's git objects but not for the file itself. */
const documentOf = (width) =>
  ['user', ...MEMBERS, 'all']
    .flatMap((author) => [`# ${author}`, ...[1, 2, 3, 4].map((number) => `${author} ${number}`.padEnd(width, '.'))])
    .map((line) => `${line}\n`)
    .join('');

/** Gives the folders of a case, which are all on `disk`. */
export function createProject(disk) {
  const names = ['root', 'outside', 'worktreeFolder', 'temporary'];
  const folders = Object.fromEntries(names.map((name) => [name, join(disk, name)]));
  for (const folder of Object.values(folders)) mkdirSync(folder);
  writeFiles(folders.outside, { 'config.json': 'outside\n' });
  writeFiles(folders.root, {
    ...Object.fromEntries(DOCUMENTS.map((path) => [path, documentOf(path === LARGE_DOCUMENT ? 3000 : 10)])),
    '.gitignore': 'build/\ndeps/\n*.local\n',
    'check.sh': CHECK,
    'modules/kept': 'kept\n',
    'modules/used': 'used\n',
    'uses/used': 'build/used\n',
    'obsolete/old.txt': 'old\n',
    'tool.sh': 'tool\n',
  });
  shell(
    folders.root,
    `ln -s '${folders.outside}' ${LINK}
    chmod 600 private.txt
    git init -q --template= --initial-branch=main
    mkdir .git/hooks
    git add -A
    git commit -qm first
    git branch other
    echo stashed >> tool.sh
    git stash -q
    echo uncommitted >> ${LARGE_DOCUMENT}
    echo untracked > untracked.txt
    echo ignored > secret.local`,
  );
  return folders;
}

/** Whether the check passes on a commit, in a new clone that has only had its setup. */
export function passesInFreshClone({ root, temporary }, commit) {
  const script = `rm -rf clone
    git clone -q --template= --shared --no-checkout '${root}' clone
    cd clone
    git checkout -q ${commit}
    if (${COMMANDS.setup}) && ${COMMANDS.check} > /dev/null; then echo passed; fi`;
  return shell(temporary, script) === 'passed\n';
}
