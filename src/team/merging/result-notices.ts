// The words of Muster's mail about the team's result, and about its review.
import { titled } from '../mail/notices';
import { paragraphs } from '../model/paragraphs';
import { messageOf } from '../model/refusal';
import type { Task } from '../model/state';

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
