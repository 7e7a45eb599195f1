// Real git repositories, and a way to tell that nothing of the user's has changed in one.
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Passes the author's identity with each call, because the test repositories have none configured. */
export const git = (folder, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@localhost', ...args], {
    cwd: folder,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...process.env, GIT_OPTIONAL_LOCKS: '0' },
  }).trimEnd();

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function commitAll(folder, message = 'first') {
  git(folder, 'add', '--all');
  git(folder, 'commit', '--allow-empty', '--no-verify', '--no-gpg-sign', '--message', message);
}

/** Makes `folder` a repository, with all its files in a first commit. */
export function initRepository(folder) {
  git(folder, 'init', '--initial-branch=main');
  commitAll(folder);
  return folder;
}

/** Every file's bytes and mode. It stays out of `.git`, where a running team adds and removes folders. */
export function filesOf(folder) {
  const filesAt = (path) => {
    const place = join(folder, path);
    const stats = lstatSync(place);
    if (stats.isDirectory()) return readdirSync(place).flatMap((name) => filesAt(join(path, name)));
    const content = stats.isSymbolicLink() ? readlinkSync(place) : readFileSync(place, 'latin1');
    return [[path, `${stats.mode.toString(8)} ${content}`]];
  };
  const names = readdirSync(folder).filter((name) => name !== '.git');
  return Object.fromEntries(names.flatMap(filesAt));
}

/** What is the user's in `.git`: index, configuration, branches and stash. */
export const gitStateOf = (folder) => ({
  index: git(folder, 'ls-files', '--stage', '-v'),
  config: readFileSync(join(folder, '.git/config'), 'utf8'),
  head: readFileSync(join(folder, '.git/HEAD'), 'utf8'),
  refs: git(folder, 'for-each-ref', 'refs/heads', 'refs/stash', 'refs/tags'),
});

export const fingerprint = (folder) => ({ files: filesOf(folder), ...gitStateOf(folder) });
