// The words of Muster's mail about merging and checking, the team's result and its review.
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
  `The team does not see what is uncommitted in these submodules or nested repositories: ${paths.join(', ')}.`;

const cutShort = (isUndo: boolean): string => `${isUndo ? 'Undo Apply' : 'Apply'} was cut short`;

export const applyFinished = (isUndo: boolean): string => `${cutShort(isUndo)}, and has now been finished.`;

export const applyRolledBack = (isUndo: boolean, why: string): string =>
  `${cutShort(isUndo)}, and has been rolled back. ${why}`;

export const applyUnfinished = (isUndo: boolean, cause: string): string =>
  `${cutShort(isUndo)}, and some files may have been written. Muster has tried to finish it: ${cause}`;

export const whyRolledBack = ({ edited = [], cause }: { edited?: string[]; cause?: unknown } = {}): string =>
  (cause === undefined ? '' : `${messageOf(cause)}. `) +
  (edited.length > 0
    ? `These files were edited meanwhile, and are left as they are: ${edited.join(', ')}. All others are as before.`
    : 'Your files are as before.');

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
