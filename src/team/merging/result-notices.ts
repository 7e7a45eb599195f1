// The words of Muster's mail about the team's result, and about its review.
import { titled } from '../notices';
import { paragraphs } from '../paragraphs';
import type { Task } from '../state';

export const leftOutOfBase = (paths: string[]): string =>
  `The team does not see what is uncommitted in these submodules or nested repositories: ${paths.join(', ')}.`;

export const applyCutShort = (cause: string): string =>
  `A restart cut Apply short, and it could not be finished. Some files may have been written. Apply again. ${cause}`;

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
