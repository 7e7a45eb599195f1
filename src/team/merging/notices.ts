// The words of Muster's mail about worktrees, merging and checking, the team's result and its review.
import { titled } from '../mail/notices';
import { messageOf } from '../model/refusal';
import type { Task } from '../model/state';
import { paragraphs } from '../model/text';
import type { Verdict } from './events';

export const workReturned = (task: Task, { outcome, summary, output }: Verdict): string =>
  paragraphs(
    `${titled(task)} has come back to you (revision ${task.revision}). ${summary}`,
    output,
    task.work !== undefined && "Your folder now holds the team's latest result, with your work on top.",
    outcome === 'conflict'
      ? 'Resolve each conflict so that both changes work, then complete the task again.'
      : 'Fix the cause, also where it lies in how your change meets the work of others. Then complete the task again.',
  );

export const keepsComingBack = (task: Task, { summary }: Verdict): string =>
  `${titled(task)} has gone back to ${task.owner ?? 'its owner'} ${task.returns} times. ${summary} ` +
  'Help, reassign or delete it. Only the user can accept it as it is.';

export const finalCheckFailed = ({ summary, output }: Verdict): string =>
  paragraphs(
    `The goal is not done. ${summary}`,
    output,
    'Have it fixed. If the cause is not in the change of the team, say so in your report, and the user decides.',
  );

export const setupFailed = (command: string, report: string): string =>
  paragraphs(`The setup of your worktree has failed, so commands there may fail too: ${command}`, report);

/** For a file that is binary, or that one side has deleted or moved. */
export const unmarkedConflicts = (paths: string[], work: string): string =>
  `No markers can show the conflict in ${paths.join(', ')}, so the folder may not hold your version. ` +
  `Commit ${work} does: to keep it, run \`git checkout ${work} -- <path>\`, or delete the file again.`;

export const hookFailed = (event: string, command: string, report: string): string =>
  paragraphs(`The ${event} hook has failed: ${command}`, report);

export const leftOutOfBase = (paths: string[]): string =>
  `The team cannot see uncommitted changes in these submodules or nested repositories: ${paths.join(', ')}.`;

const cutShort = (isUndo: boolean): string => `${isUndo ? 'Undo Apply' : 'Apply'} was interrupted`;

export const applyFinished = (isUndo: boolean): string => `${cutShort(isUndo)}, and has now been finished.`;

export const applyRolledBack = (isUndo: boolean, why: string): string =>
  `${cutShort(isUndo)}, and has been rolled back. ${why}`;

export const applyUnfinished = (isUndo: boolean, cause: string): string =>
  `${cutShort(isUndo)}, and some files may have been written. Muster could not finish it: ${cause}`;

export const whyRolledBack = ({ edited = [], cause }: { edited?: string[]; cause?: unknown } = {}): string =>
  (cause === undefined ? '' : `${messageOf(cause)}. `) +
  (edited.length > 0
    ? `These files were edited meanwhile, and are left as they are: ${edited.join(', ')}. All other files are unchanged.`
    : 'Your files are unchanged.');

export interface LineComment {
  path: string;
  /** From 1, as it stood in the change that the user reviewed. */
  line: number;
  /** It is about the file as it was before the change. */
  isBefore: boolean;
  /** The lines that it is about. */
  quote: string;
  text: string;
}

export const reviewComment = (task: Task, { path, line, isBefore, quote, text }: LineComment): string =>
  paragraphs(
    `A review comment on ${titled(task)}, at ${path}:${line}${isBefore ? ' as it was before the change' : ''}:`,
    quote.replace(/^/gm, '    '),
    text,
  );

const MAX_LISTED = 20;

const listed = (paths: string[]): string =>
  paths.slice(0, MAX_LISTED).join(', ') + (paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : '');

export const cannotBeMerged = (paths: string[]): string =>
  `Changes inside a submodule or a nested repository cannot be merged: ${paths.join(', ')}. ` +
  'Undo them, or remove the nested .git, and say so in your report.';

export const leftBehind = (folder: string, paths: string[]): string =>
  `The team's change does not include the edits in these submodules or nested repositories of ${folder}: ${paths.join(', ')}.`;

export const workSaved = (name: string, branch: string): string =>
  `The unmerged work of ${name} is saved as the branch ${branch}.`;

export const workNotSaved = (name: string, command: string, cause: string): string =>
  `The unmerged work of ${name} could not be saved as a branch. To keep it, run \`${command}\` before you delete the team. ${cause}`;

export const worktreeLeft = (folder: string, cause: string): string =>
  `The worktree ${folder} was not removed. ${cause}`;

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
