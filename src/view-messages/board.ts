// A team's members and tasks, as its page shows them.
import * as z from 'zod';
import { person } from './page';

const text = z.string();

export const stage = z.enum(['blocked', 'ready', 'in_progress', 'verifying', 'completed']);

/** The order in which a member's or a team's tasks are listed, most urgent first. */
export const BY_URGENCY: Stage[] = ['in_progress', 'verifying', 'ready', 'blocked', 'completed'];

export const tone = z.enum(['good', 'doubtful', 'bad']);

export const remarks = z.array(z.object({ heading: text, lines: z.array(text) }));

export const card = z.object({
  id: text,
  revision: z.int(),
  subject: text,
  stage,
  /** A member, or `anyone`. */
  owner: person.optional(),
  blockedBy: z.array(text),
  /** What it waits for, or how its check went. */
  note: text.optional(),
  tone: tone.optional(),
});

export const member = person.extend({
  icon: text,
  /** Its task, its activity and for how long. */
  doing: text,
  takesTasks: z.boolean(),
  /** Its model or its agent. */
  runsOn: text,
  sandbox: z.object({ isSandboxed: z.boolean(), label: text, sentence: text }).optional(),
});

export const detail = z.object({
  id: text,
  facts: z.array(z.tuple([text, text])),
  warnings: z.array(text),
  subject: text,
  description: text,
  result: text.optional(),
  check: z
    .object({
      summary: text,
      remarks,
      output: text.optional(),
    })
    .optional(),
  /** As a unified diff. It is absent until git has answered. */
  change: z.object({ diff: text.optional(), problem: text.optional() }).optional(),
  actions: z.array(text),
});

const phase = z.enum(['working', 'waiting', 'idle']);

const lane = person.extend({
  bars: z.array(z.object({ phase, from: z.number(), to: z.number(), task: text.optional() })),
  /** In ms. */
  totals: z.record(phase, z.number()),
});

export const timeline = z.object({
  from: z.number(),
  to: z.number(),
  lanes: z.array(lane),
  /** Changes to a fallback model and waits for a reset. */
  notes: z.array(z.object({ at: z.number(), text })),
  /** The team's total spending over time, as cost if that is known, or else as tokens, or else as requests. */
  spend: z.object({ first: text, last: text, points: z.array(z.tuple([z.number(), z.number()])) }),
});

export type BoardMember = z.infer<typeof member>;
export type Card = z.infer<typeof card>;
export type Detail = z.infer<typeof detail>;
export type Lane = z.infer<typeof lane>;
export type Stage = z.infer<typeof stage>;
export type Timeline = z.infer<typeof timeline>;
export type Tone = z.infer<typeof tone>;
