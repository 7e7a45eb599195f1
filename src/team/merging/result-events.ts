// What a journal stores of the team's result: the base that it builds on, and what the user has done with it.
import * as z from 'zod';
import { event } from '../model/event';
import { merge, patch } from './events';

const text = z.string();

/** The branch that the user is on, or `HEAD` if they are on none. Format 1 does not say. */
const branch = text.optional();

const application = z.object({
  /** From the user's files as they are to what they will be. */
  files: patch,
  /** The name of the folder in which it is staged. Format 1 has none. */
  write: text.regex(/^[\w-]+$/).optional(),
  /** Only format 1 has these. A staged file has its line ends already. */
  lineEnds: z.array(z.object({ path: text, end: z.enum(['lf', 'crlf']) })).optional(),
  /** The team's base afterwards. */
  base: text,
  isUndo: z.boolean(),
});

export const resultEvents = [
  event('base-taken', {
    head: text.optional(),
    branch,
    base: text,
    /** Those that were not applied yet, made again on the new base. */
    merges: z.array(merge),
    /** For each of their former commits, the one that now holds the work up to it. */
    replayed: z.array(patch).optional(),
    files: z.int(),
  }),
  event('base-outdated', {}),
  event('base-confirmed', { branch }),

  event('apply-started', { application }),
  /** `message` tells the user how one ended that was cut short. */
  event('apply-ended', { isDone: z.boolean(), files: z.int(), message: text.optional() }),
  event('result-branched', { name: text, tip: text }),
  event('result-discarded', {}),
] as const;

export type Application = z.infer<typeof application>;
export type ResultEvent = z.infer<(typeof resultEvents)[number]>;
