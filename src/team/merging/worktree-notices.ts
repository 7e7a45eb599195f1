// The words of Muster's mail about worktrees.

const MAX_LISTED = 20;

const listed = (paths: string[]): string =>
  paths.slice(0, MAX_LISTED).join(', ') + (paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : '');

export const cannotBeMerged = (paths: string[]): string =>
  `Changes inside a submodule or a nested repository cannot be merged: ${paths.join(', ')}. ` +
  'Undo them, or remove the nested .git, and say so in your report.';

export const leftBehind = (folder: string, paths: string[]): string =>
  `The team's change lacks what was done in these submodules or nested repositories of ${folder}: ${paths.join(', ')}.`;

export const workSaved = (name: string, branch: string): string =>
  `The unmerged work of ${name} is saved as the branch ${branch}.`;

export const worktreeLeft = (folder: string, cause: string): string =>
  `The worktree ${folder} is left as it is. ${cause}`;

export const worktreeRemade =
  'Your folder was deleted or emptied, and Muster has made it again. What you had changed there and not handed in may ' +
  'be gone: look at `git status`, and do again what is missing. To delete every file on purpose, use `git rm`.';

export const workLost = (holder: string, folder: string, task: string | undefined): string =>
  `The worktree of ${holder} was deleted or emptied, and has been made again at ${folder}. ` +
  `What ${holder} had not handed in${task === undefined ? '' : ` for ${task}`} may be gone.`;

export const backOnResult =
  "You had checked out or reset to a commit that lacks the team's work. " +
  "Muster has put your own changes back on top of the team's work.";

export const changesBelongTo = (inHand: string, other: string): string =>
  `The changes in the folder are the work of ${inHand}, and completing ${other} would merge them. ` +
  `Complete or release ${inHand} first.`;

export const madeBySetup = (paths: string[]): string =>
  `The setup made these files, so your changes to them would not be merged: ${listed(paths)}. ` +
  'Use `git add -f` on those that belong to the task, and complete it again.';

export const notMerged = (folder: string, paths: string[]): string =>
  `These files were changed in ${folder} and are not merged, because the setup made or copied them: ${listed(paths)}.`;

/** A stash entry has no branch. */
interface SetAside {
  branch?: string;
}

const placeOf = ({ branch }: SetAside): string => (branch === undefined ? 'the stash' : `the branch ${branch}`);

export const workIsSetAside = (works: SetAside[]): string =>
  `Only the files in the folder are merged, and there is work in ${[...new Set(works.map(placeOf))].join(' and ')}. ` +
  'Bring it into the files, or drop it, and complete the task again.';

export const setAsideSaved = (holder: string, work: SetAside, branch: string): string =>
  `What ${holder} left in ${placeOf(work)} is not merged. It is saved as the branch ${branch}` +
  `${work.branch === undefined ? `, which \`git stash apply ${branch}\` brings back` : ''}.`;
