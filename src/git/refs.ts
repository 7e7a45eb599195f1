// The names that Muster leaves in the user's repository.
import { treeOf } from './commits';
import { GitError, type Git } from './git';

const namespaceOf = (team: string): string => `refs/muster/${team}/`;

/**
 * Protects commits from garbage collection. The journal records what each commit is for, so no ref ever has to move.
 */
export async function keep(git: Git, team: string, ...commits: string[]): Promise<void> {
  const input = [...new Set(commits)].map((id) => `update ${namespaceOf(team)}${id} ${id}\n`).join('');
  await git.run(['update-ref', '--stdin'], { input });
}

export async function forget(git: Git, team: string): Promise<void> {
  const { output } = await git.run(['for-each-ref', '--format=delete %(refname)', namespaceOf(team)]);
  await git.run(['update-ref', '--stdin'], { input: output });
}

/** Turns any text into one part of a branch's name. */
export const slug = (text: string): string =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['team']).join('-').slice(0, 40).toWellFormed().replace(/-$/, '');

/** The branch that is checked out, or `HEAD` if none is. */
export const currentBranch = async (git: Git): Promise<string> =>
  (await git.line(['branch', '--show-current'])) || 'HEAD';

export const branchesOf = async (git: Git): Promise<string[]> =>
  (await git.line(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])).split('\n').filter(Boolean);

/**
 * Git stores branches like files, so one branch's name cannot be a folder in another's. Many disks also ignore their
 * case.
 */
const isUnder = (name: string, folder: string): boolean => name.toLowerCase().startsWith(`${folder.toLowerCase()}/`);
const clash = (one: string, other: string): boolean => isUnder(one, other) || isUnder(other, one);

/**
 * The first of `name`, `name-2`, `name-3` and so on that is free, or whose branch holds the files of `commit` already.
 * Beside a branch `a`, the name `a/b` becomes `a-b`.
 */
export async function branchNameFor(git: Git, name: string, commit?: string): Promise<string> {
  const branches = await branchesOf(git);
  const stem = branches.some((branch) => isUnder(name, branch)) ? name.replaceAll('/', '-') : name;
  for (let number = 1; ; number++) {
    const numbered = number === 1 ? stem : `${stem}-${number}`;
    if (branches.some((branch) => clash(branch, numbered))) continue;
    if (!branches.includes(numbered)) return numbered;
    if (commit && (await treeOf(git, `refs/heads/${numbered}`)) === (await treeOf(git, commit))) return numbered;
  }
}

/**
 * Returns the branch's name. Saving the same files again, for example after a crash, does not create a second branch.
 */
export async function saveAsBranch(git: Git, name: string, commit: string): Promise<string> {
  const branch = await branchNameFor(git, name, commit);
  if (!(await branchesOf(git)).includes(branch)) await createBranch(git, branch, commit);
  return branch;
}

export async function checkNewBranch(git: Git, name: string): Promise<void> {
  const { code } = await git.run(['check-ref-format', `refs/heads/${name}`], { expect: [1] });
  if (code !== 0 || name.startsWith('-') || name === 'HEAD')
    throw new GitError(`${JSON.stringify(name)} cannot be the name of a branch. Use letters, digits, - and /.`);
  const branches = await branchesOf(git);
  if (branches.includes(name)) throw new GitError(`There is already a branch named ${name}. Choose another name.`);
  const other = branches.find((branch) => clash(branch, name));
  if (other) throw new GitError(`Git cannot have a branch ${name} beside your branch ${other}. Choose another name.`);
}

/** Never moves a branch that is there. */
export async function createBranch(git: Git, name: string, commit: string): Promise<void> {
  await checkNewBranch(git, name);
  await git.run(['update-ref', `refs/heads/${name}`, commit, '']);
}
