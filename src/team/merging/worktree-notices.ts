// The words of Muster's mail about worktrees.

export const cannotBeMerged = (paths: string[]): string =>
  `Changes inside a submodule or a nested repository cannot be merged: ${paths.join(', ')}. ` +
  'Undo them, or remove the nested .git, and say so in your report.';

export const leftBehind = (folder: string, paths: string[]): string =>
  `The team's change lacks what was done in these submodules or nested repositories of ${folder}: ${paths.join(', ')}.`;

export const workSaved = (name: string, branch: string): string =>
  `The unmerged work of ${name} is saved as the branch ${branch}.`;

export const worktreeLeft = (folder: string, cause: string): string =>
  `The worktree ${folder} is left as it is. ${cause}`;
