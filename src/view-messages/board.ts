import * as z from 'zod';
import { openFile, person, ready, updateOf } from './page';

const text = z.string();

export const stage = z.enum(['blocked', 'ready', 'in_progress', 'verifying', 'completed']);

/** The order in which a list of one member's or one team's tasks is most use. */
export const BY_URGENCY: Stage[] = ['in_progress', 'verifying', 'ready', 'blocked', 'completed'];

const card = z.object({
  id: text,
  revision: z.int(),
  subject: text,
  stage,
  /** A member, or `anyone`. */
  owner: person.optional(),
  blockedBy: z.array(text),
  /** What it waits for, or how its check went. */
  note: text.optional(),
  tone: z.enum(['good', 'doubtful', 'bad']).optional(),
});

const member = person.extend({
  icon: text,
  /** Its task, its activity and for how long. */
  doing: text,
  takesTasks: z.boolean(),
});

const team = z.object({
  id: text,
  name: text,
  status: z.enum(['active', 'paused', 'archived']),
  isWritable: z.boolean(),
  completed: z.int(),
  total: z.int(),
  spend: text,
  /** The titles of what waits for the user. */
  needs: z.array(text),
});

const detail = z.object({
  id: text,
  facts: z.array(z.tuple([text, text])),
  warnings: z.array(text),
  subject: text,
  description: text,
  result: text.optional(),
  check: z
    .object({
      summary: text,
      remarks: z.array(z.object({ heading: text, lines: z.array(text) })),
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

const timeline = z.object({
  from: z.number(),
  to: z.number(),
  lanes: z.array(lane),
  /** Changes to a fallback model and waits for a reset. */
  notes: z.array(z.object({ at: z.number(), text })),
  /** The team's total over time, in the most telling measure that is known. */
  spend: z.object({ first: text, last: text, points: z.array(z.tuple([z.number(), z.number()])) }),
});

const parts = z.object({
  team: team.nullable(),
  members: z.array(member),
  timeline: timeline.nullable(),
  detail: detail.nullable(),
});

export const view = z.enum(['columns', 'graph', 'timeline']);

/** The host turns the page to a task. */
export const reveal = z.object({ type: z.literal('reveal'), team: text, task: text });

export const boardUpdate = updateOf<BoardParts, Card>(parts.partial(), card);

export const fromBoard = z.discriminatedUnion('type', [
  ready,
  openFile,
  /** `period` is how many of the last ms the timeline shows. Without one it shows all. */
  z.object({ type: z.literal('want'), team: text, view, task: text.optional(), period: z.int().positive().optional() }),
  /** Without an owner, the task waits to be claimed. */
  z.object({ type: z.literal('assign'), team: text, task: text, revision: z.int(), owner: text.optional() }),
  z.object({ type: z.literal('press'), team: text, task: text, action: text }),
  z.object({
    type: z.literal('run'),
    command: z.enum(['startTeam', 'addTask', 'reassignTask', 'pauseTeam', 'resumeTeam', 'showInbox', 'openTranscript']),
    team: text.optional(),
    task: text.optional(),
    member: text.optional(),
  }),
]);

export type BoardMember = z.infer<typeof member>;
export type BoardParts = z.infer<typeof parts>;
export type BoardTeam = z.infer<typeof team>;
export type Card = z.infer<typeof card>;
export type Detail = z.infer<typeof detail>;
export type FromBoard = z.infer<typeof fromBoard>;
export type Lane = z.infer<typeof lane>;
export type Reveal = z.infer<typeof reveal>;
export type Stage = z.infer<typeof stage>;
export type Timeline = z.infer<typeof timeline>;
export type View = z.infer<typeof view>;
