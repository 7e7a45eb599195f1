// The words of Muster's mail about merging and checking.
import { titled } from '../notices';
import { paragraphs } from '../paragraphs';
import type { Task } from '../state';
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

export const setupFailed = (holder: string, command: string, report: string): string =>
  paragraphs(`The setup of ${holder}'s worktree has failed, so commands there may fail too: ${command}`, report);

export const leftOutOfBase = (paths: string[]): string =>
  `The team does not see what is uncommitted in these submodules or nested repositories: ${paths.join(', ')}.`;

export const cannotBeMerged = (paths: string[]): string =>
  `Changes inside a submodule or a nested repository cannot be merged: ${paths.join(', ')}. ` +
  'Undo them, or remove the nested .git, and say so in your report.';

export const leftBehind = (folder: string, paths: string[]): string =>
  `The team's change lacks what was done in these submodules or nested repositories of ${folder}: ${paths.join(', ')}.`;

/** For a file that is binary, or that one side has deleted or moved. */
export const unmarkedConflicts = (paths: string[], work: string): string =>
  `No markers can show the conflict in ${paths.join(', ')}, so the folder may not hold your version. ` +
  `Commit ${work} does: to keep it, run \`git checkout ${work} -- <path>\`, or delete the file again.`;

export const hookFailed = (event: string, command: string, report: string): string =>
  paragraphs(`The ${event} hook has failed: ${command}`, report);

export const applyCutShort = (cause: string): string =>
  `A restart cut Apply short, and it could not be finished. Some files may have been written. Apply again. ${cause}`;

export const workSaved = (name: string, branch: string): string =>
  `The unmerged work of ${name} is saved as the branch ${branch}.`;

export const worktreeLeft = (folder: string, cause: string): string =>
  `The worktree ${folder} is left as it is. ${cause}`;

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
