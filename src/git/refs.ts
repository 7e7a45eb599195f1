// The names that Muster leaves in the user's repository.
import { treeOf } from './commits';
import { GitError, type Git } from './git';

const namespaceOf = (team: string): string => `refs/muster/${team}/`;

/** Saves commits from garbage collection. Which commit is what is in the journal, so no ref ever has to move. */
export async function keep(git: Git, team: string, ...commits: string[]): Promise<void> {
  const input = [...new Set(commits)].map((id) => `update ${namespaceOf(team)}${id} ${id}\n`).join('');
  await git.run(['update-ref', '--stdin'], { input });
}

export async function forget(git: Git, team: string): Promise<void> {
  const { output } = await git.run(['for-each-ref', '--format=delete %(refname)', namespaceOf(team)]);
  await git.run(['update-ref', '--stdin'], { input: output });
}

/** Any text as one part of a branch's name. */
export const slug = (text: string): string =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['team']).join('-').slice(0, 40).toWellFormed().replace(/-$/, '');

const exists = async (git: Git, branch: string): Promise<boolean> =>
  (await git.run(['show-ref', '-q', '--verify', `refs/heads/${branch}`], { expect: [1] })).code === 0;

/** The first of `name`, `name-2`, `name-3` and so on that is free, or whose branch holds the files of `commit` already. */
export async function branchNameFor(git: Git, name: string, commit?: string): Promise<string> {
  for (let number = 1; ; number++) {
    const numbered = number === 1 ? name : `${name}-${number}`;
    if (!(await exists(git, numbered))) return numbered;
    if (commit && (await treeOf(git, `refs/heads/${numbered}`)) === (await treeOf(git, commit))) return numbered;
  }
}

/** Gives the branch. Saving the same files again, as after a crash, makes no second one. */
export async function saveAsBranch(git: Git, name: string, commit: string): Promise<string> {
  const branch = await branchNameFor(git, name, commit);
  if (!(await exists(git, branch))) await createBranch(git, branch, commit);
  return branch;
}

/** Never moves a branch that is there. */
export async function createBranch(git: Git, name: string, commit: string): Promise<void> {
  const { code } = await git.run(['check-ref-format', `refs/heads/${name}`], { expect: [1] });
  if (code !== 0 || name.startsWith('-') || name === 'HEAD')
    throw new GitError(`${JSON.stringify(name)} cannot be the name of a branch. Use letters, digits, - and /.`);
  if (await exists(git, name)) throw new GitError(`There is already a branch named ${name}. Choose another name.`);
  await git.run(['update-ref', `refs/heads/${name}`, commit, '']);
}
