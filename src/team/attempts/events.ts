// What a journal stores of several attempts at one goal. An attempt is named by the id of its task.
import * as z from 'zod';
import { event } from '../model/event-schema';

const text = z.string();

const choice = z.object({
  task: text,
  /** `muster` chooses where there is nothing to compare, or no verdict. */
  by: z.enum(['judge', 'muster', 'user']),
  reason: text,
});

const comparison = z.object({
  judge: text,
  /** The tasks in the order of their labels. The judge knows them only by those labels. */
  candidates: z.array(text),
  /** The one to merge if the judge gives no verdict. */
  fallback: text,
});

export const attemptEvents = [
  event('attempts-started', { attempts: z.array(z.object({ task: text, member: text })) }),
  event('attempt-dropped', { task: text, reason: text }),
  event('comparison-started', { comparison }),
  event('comparison-cancelled', {}),
  event('attempt-assessed', { task: text, assessment: text }),
  event('attempt-chosen', { choice }),
] as const;

export type AttemptEvent = z.infer<(typeof attemptEvents)[number]>;
export type Choice = z.infer<typeof choice>;
export type Comparison = z.infer<typeof comparison>;
