// Decides whether an edit that an agent makes with its own tools needs approval. Every path that names the files is
// considered.
import { resolve } from 'node:path';
import type { AgentSeat } from '../../engine/ports/agent';
import { grantsPower, judgeEdit, type Permissions } from '../../permissions/judge';
import { aliasesOf } from '../../workspace/aliases';
import { isInside, realTarget, relativePath } from '../../workspace/paths';

export type Place = Pick<AgentSeat, 'cwd' | 'worktree'>;

export const outsideFolder = (path: string): string => `${path} is outside the member's folder.`;

/** The reason to ask the user, if there is one. `paths` are absolute, or relative to `cwd`. */
export async function judgeFiles(
  permissions: Permissions,
  { cwd, worktree }: Place,
  paths: string[],
): Promise<string | undefined> {
  const files = paths.map((path) => resolve(cwd, path));
  const folder = await realTarget(cwd);
  // The path above a worktree is ignored, because the `muster` command keeps worktrees among Muster's own protected
  // files.
  const top = worktree ?? '/';
  const targets = await Promise.all(files.map((file) => realTarget(file)));
  const real = targets.map((target) => relativePath(folder, target));
  const reason = judgeEdit(permissions, [
    ...files.map((file) => relativePath(cwd, file)),
    ...real,
    ...(await aliasesOf(folder, real, grantsPower)),
    // The member's folder, or one that contains it, may itself be a path for which `grantsPower` is true.
    relativePath(top, cwd),
    relativePath(await realTarget(top), folder),
    ...targets.filter((target) => !isInside(folder, target)).map((target) => relativePath('/', target)),
  ]);
  if (reason !== undefined || permissions === 'auto') return reason;

  if (files.length === 0) return 'The agent does not say which files it will change.';
  const outside = targets.find((target) => !isInside(folder, target));
  return outside && outsideFolder(outside);
}
