// What a team has to show for its goal: the report, the evidence and the files.
import * as z from 'zod';
import { remarks, tone } from './board';
import { person } from './page';

const text = z.string();

/** A check that has no tone is still running or has not begun. */
const check = z.object({ label: text, tone: tone.optional(), summary: text, output: text.optional() });

const review = z.object({
  label: text,
  tone: tone.optional(),
  summary: text,
  reviewer: text.optional(),
  findings: z.array(z.object({ text, isBlocking: z.boolean(), path: text.optional(), place: text.optional() })),
  met: z.array(z.object({ text, evidence: text })),
});

const attempt = person.extend({
  task: text,
  runsOn: text,
  standing: text,
  tone: tone.optional(),
  verdict: text,
  spend: text,
  hasChange: z.boolean(),
  canBeTaken: z.boolean(),
});

const file = z.object({
  path: text,
  /** The path as it is safe to show. */
  label: text,
  /** As in "new", or "was src/a.js". */
  how: text.optional(),
  power: text.optional(),
});

/** A file that several tasks have changed is in the group of each. */
const group = z.object({ task: text.optional(), title: text, about: text, files: z.array(file) });

const change = z.object({
  base: text,
  tip: text,
  isApplied: z.boolean(),
  /** Some of its files have been applied, and these are the rest. */
  isRest: z.boolean(),
  canBeUndone: z.boolean(),
  /** Absent until git has answered. */
  groups: z.array(group).optional(),
  problem: text.optional(),
});

export const result = z.object({
  /** The report of the latest goal that has ended. */
  report: z.object({ goal: text, text, isEarlier: z.boolean() }).optional(),
  attempts: z.array(attempt),
  check: check.optional(),
  review: review.optional(),
  /** Warnings about flagged or unchecked work, and about files that can run programs or change permissions. */
  cautions: remarks,
  change: change.optional(),
  /** The check on some of its files by themselves, once that has begun. */
  selection: z.object({ isChecking: z.boolean(), files: z.array(text), check }).optional(),
  /** Why there is no change. */
  noChange: text.optional(),
});

export type FileGroup = z.infer<typeof group>;
export type ShownAttempt = z.infer<typeof attempt>;
export type ShownChange = z.infer<typeof change>;
export type ShownCheck = z.infer<typeof check>;
export type ShownResult = z.infer<typeof result>;
export type ShownReview = z.infer<typeof review>;
