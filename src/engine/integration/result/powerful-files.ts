// The files of a change that take effect without the user running the project, and so outside any sandbox.
import { join, resolve } from 'node:path';
import type { FileChange } from '../../../git/commits';
import type { Git } from '../../../git/git';
import { grantsPower } from '../../../permissions/judge';
import { aliasesOf } from '../../../workspace/aliases';
import { isInside, realTarget, relativePath } from '../../../workspace/paths';

const GIT = 'can make git run programs';

/** Each pattern matches whole path segments, at any depth. The first match counts. */
const POWERS = (
  [
    [/\.(git|husky|githooks|git(attributes|modules|config)|lfsconfig)/, GIT],
    [/\.pre-commit-config\.ya?ml|\.?lefthook(-local)?(\.\w+)?/, GIT],
    [/\.(vscode|idea|zed|devcontainer(\.json)?)|[^/]*\.code-workspace/, 'can make an editor run programs'],
    [/\.(exrc|nvim\.lua|dir-locals\.el)/, 'can make an editor run programs'],
    [/\.github\/(workflows|actions)|\.(circleci|buildkite|woodpecker|(gitea|forgejo)\/workflows)/, 'runs in CI'],
    [/(\.(gitlab-ci|travis|drone|woodpecker)|(azure|bitbucket)-pipelines)\.ya?ml|jenkinsfile/, 'runs in CI'],
    [/codeowners/, 'says who must approve changes'],
    [/\.envrc|\.?mise(\.\w+)?\.toml/, 'can run when a shell enters the folder'],
    [/\.(npmrc|yarnrc(\.yml)?|pnpmfile\.[cm]?js|cargo\/config(\.toml)?)/, 'can make a package manager run programs'],
    [/(agents|claude|gemini)(\.\w+)?\.md|\.(agents|cursor|windsurf|(cursor|windsurf|cline)rules)/, 'instructs agents'],
    [/\.github\/(copilot-instructions\.md|instructions|prompts|skills)/, 'instructs agents'],
  ] as const
).map(([steps, power]) => ({ pattern: new RegExp(`(^|/)(${steps.source})[. ]*(/|$)`, 'i'), power }));

/** What a file of this name can do, as the rest of a sentence about it. */
export const powerOf = (path: string): string | undefined =>
  POWERS.find(({ pattern }) => pattern.test(path))?.power ??
  (grantsPower(path) ? 'can set what agents may do' : undefined);

/**
 * Finds files that are powerful despite their names: the targets of the user's symbolic links that have a powerful
 * name, and files in the user's git hooks folder.
 */
async function borrowedPowers(git: Git, paths: string[]): Promise<Map<string, string | undefined>> {
  const { folder } = git;
  const [aliases, hookFolders] = await Promise.all([
    aliasesOf(folder, paths, (name) => powerOf(name) !== undefined),
    git.list(['config', '-z', '--type=path', '--get-all', 'core.hooksPath'], { expect: [1] }),
  ]);
  const powers = new Map<string, string | undefined>();
  for (const alias of aliases) {
    const file = await realTarget(join(folder, alias)).catch(() => undefined);
    if (file) powers.set(relativePath(folder, file), powerOf(alias));
  }
  for (const hooks of hookFolders.filter(Boolean))
    for (const path of paths) if (isInside(resolve(folder, hooks), join(folder, path))) powers.set(path, GIT);
  return powers;
}

/**
 * Sets `power` on each change to a powerful file. Removing or renaming one counts too, since it may have held a
 * restriction.
 */
export async function withPowers(git: Git, changes: FileChange[]): Promise<FileChange[]> {
  const namesOf = ({ path, oldPath = path }: FileChange): string[] => [...new Set([path, oldPath])];
  const borrowed = await borrowedPowers(git, changes.flatMap(namesOf));
  return changes.map((change) => {
    const power = namesOf(change)
      .map((name) => powerOf(name) ?? borrowed.get(name))
      .find(Boolean);
    return power ? { ...change, power } : change;
  });
}
