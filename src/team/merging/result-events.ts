// What a journal stores of the team's result: the base that it builds on, and what the user has done with it.
import * as z from 'zod';
import { event } from '../event';
import { merge, patch } from './events';

const text = z.string();

const application = z.object({
  /** From the user's files as they are to what they will be. */
  files: patch,
  lineEnds: z.array(z.object({ path: text, end: z.enum(['lf', 'crlf']) })),
  /** The team's base afterwards. */
  base: text,
  isUndo: z.boolean(),
});

export const resultEvents = [
  /** `merges` are those that were not applied yet, made again on the new base. */
  event('base-taken', { head: text.optional(), base: text, merges: z.array(merge), files: z.int() }),
  event('base-outdated', {}),
  event('base-confirmed', {}),

  event('apply-started', { application }),
  event('apply-ended', { isDone: z.boolean(), files: z.int() }),
  event('result-discarded', {}),
] as const;

export type Application = z.infer<typeof application>;
export type ResultEvent = z.infer<(typeof resultEvents)[number]>;
