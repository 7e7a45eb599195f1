// What a journal stores of independent reviews.
import * as z from 'zod';
import { event } from '../model/event-schema';

const text = z.string();

export const reviewMode = z.enum(['goal', 'task', 'off']);

const requirement = z.object({ text, isMet: z.boolean(), evidence: text });

const finding = z.object({
  text,
  isBlocking: z.boolean(),
  /** From the top of the repository. */
  path: text.optional(),
  /** From 1, in the commit that was reviewed. */
  line: z.int().optional(),
  /** The text of that line, used to find it in a later commit. */
  quote: text.optional(),
  /** The task that wrote the line. */
  task: text.optional(),
});

/** Each requirement that is not met is also a blocking finding. */
const reviewVerdict = z.object({ requirements: z.array(requirement), findings: z.array(finding) });

export const reviewEvents = [
  /** Without a task, the review is of the whole change. Without a reviewer, none could be started. */
  event('review-started', { commit: text, task: text.optional(), reviewer: text.optional() }),
  /** `review` counts the team's reviews from 0. With no verdict, `whyNot` is a sentence on the cause. */
  event('review-ended', {
    review: z.int(),
    verdict: reviewVerdict.optional(),
    whyNot: text.optional(),
    isSentBack: z.boolean().optional(),
  }),
] as const;

export type Finding = z.infer<typeof finding>;
export type Requirement = z.infer<typeof requirement>;
export type ReviewEvent = z.infer<(typeof reviewEvents)[number]>;
export type ReviewMode = z.infer<typeof reviewMode>;
export type ReviewVerdict = z.infer<typeof reviewVerdict>;

export interface ReviewRecord {
  readonly index: number;
  /** The number of the goal that it was made for. */
  readonly goal: number;
  /** The commit of the team's result that the reviewer saw. */
  readonly commit: string;
  readonly task?: string;
  readonly reviewer?: string;
  verdict?: ReviewVerdict;
  whyNot?: string;
  /** Its blocking findings went to the owners of the work. */
  isSentBack?: boolean;
}
