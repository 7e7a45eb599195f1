// What a team's page holds.
import * as z from 'zod';
import { card, detail, member, timeline, tone, type Card } from './board';
import { question } from './inbox';
import { list, person, updateOf } from './page';
import { result } from './result';

const text = z.string();

/** Where a team stands, in a word or two. */
const standing = z.object({ label: text, icon: text, tone: tone.optional() });

const listedTeam = z.object({ id: text, name: text, standing, createdAt: z.number(), spend: text });

const team = z.object({
  id: text,
  name: text,
  status: z.enum(['active', 'paused', 'archived']),
  standing,
  isWritable: z.boolean(),
  /** If the team is read-only, the reason why. */
  readOnly: text.optional(),
  completed: z.int(),
  total: z.int(),
  spend: text,
  /** As in "2 sandboxed, 1 not". */
  sandbox: text,
  /** The titles of what waits for the user. */
  needs: z.array(text),
  /** What Muster itself is doing, such as a check. */
  ownStep: text.optional(),
  /** The default tab for the stage that the team has reached. */
  home: z.enum(['conversation', 'result', 'columns']),
  /** What the user's next message would be. */
  next: z.enum(['goal', 'message']),
  /** Its lead, which may be interrupted while it is in a turn. */
  lead: z.object({ name: text, isInTurn: z.boolean(), isAgent: z.boolean() }),
  unread: z.int(),
});

const moment = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('speech'),
    /** Absent while it streams in. */
    at: z.number().optional(),
    from: person,
    /** As in "to ann · queued", or "interrupted". */
    about: text,
    text,
    isLong: z.boolean(),
    /** What the lead did with its own tools after saying it. */
    calls: z.array(text),
    /** Shown under the open goal: what the team runs on and what it may cost. */
    terms: text.optional(),
  }),
  z.object({
    kind: z.literal('event'),
    at: z.number(),
    icon: text,
    tone: tone.optional(),
    text,
    /** What a click opens. */
    task: text.optional(),
    isResult: z.boolean().optional(),
  }),
]);

const parts = z.object({
  teams: z.array(listedTeam),
  team: team.nullable(),
  members: z.array(member),
  questions: z.array(question),
  notes: z.array(z.object({ author: person, text })),
  conversation: list.nullable(),
  result: result.nullable(),
  timeline: timeline.nullable(),
  detail: detail.nullable(),
});

/** A card's key is its task's id, and a moment's is its place in the conversation. */
export const teamPageUpdate = updateOf<TeamPageParts, TeamPageRow>(parts.partial(), z.union([card, moment]));

export type ListedTeam = z.infer<typeof listedTeam>;
export type PageTeam = z.infer<typeof team>;
export type ShownMoment = z.infer<typeof moment>;
export type Standing = z.infer<typeof standing>;
export type TeamPageParts = z.infer<typeof parts>;
export type TeamPageRow = Card | ShownMoment;
