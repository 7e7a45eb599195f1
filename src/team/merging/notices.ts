// The words of Muster's mail about merging and checking.
import { titled } from '../mail/notices';
import { paragraphs } from '../model/paragraphs';
import type { Task } from '../model/state';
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
