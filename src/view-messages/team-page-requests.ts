// The requests that a team's page sends to the extension, and the message that tells the page what to show.
import * as z from 'zod';
import { press } from './inbox';
import { openFile, ready, stretch } from './page';

const text = z.string();

export const view = z.enum(['conversation', 'result', 'columns', 'graph', 'timeline']);

const want = z.object({
  type: z.literal('want'),
  /** Absent while the page shows the start form. */
  team: text.optional(),
  view: view.optional(),
  task: text.optional(),
  /** The period that the timeline shows, in milliseconds. If absent, it shows all time. */
  period: z.int().positive().optional(),
  stretch: stretch.optional(),
  /** The files of the change that the user has not chosen. */
  leftOut: z.array(text).optional(),
});

const command = z.enum([
  'showBoard',
  'addTask',
  'reassignTask',
  'pauseTeam',
  'resumeTeam',
  'interruptMember',
  'openTranscript',
  'openTerminal',
  'reviewChanges',
  'applyChanges',
  'undoApply',
  'createBranch',
  'discardChanges',
  'openResultTerminal',
  'saveReport',
  'takeAttempt',
]);

export const fromTeamPage = z.discriminatedUnion('type', [
  ready,
  openFile,
  press,
  want,
  z.object({ type: z.literal('revealed') }),
  z.object({ type: z.literal('list-archived') }),
  /** The user's mail is in view, so it can be marked as read. */
  z.object({ type: z.literal('read'), team: text }),
  /** A message to the lead, or an answer to a member's question. `id` comes back in the outcome. */
  z.object({
    type: z.literal('say'),
    id: text,
    team: text,
    content: text,
    answers: z.object({ member: text, message: text }).optional(),
  }),
  /** Without an owner, the task waits to be claimed. */
  z.object({ type: z.literal('assign'), team: text, task: text, revision: z.int(), owner: text.optional() }),
  z.object({ type: z.literal('check-files'), team: text, files: z.array(text) }),
  z.object({ type: z.literal('act-on-task'), team: text, task: text, action: text }),
  z.object({
    type: z.literal('run'),
    command,
    team: text.optional(),
    task: text.optional(),
    member: text.optional(),
    change: text.optional(),
    files: z.array(text).optional(),
  }),
]);

/** Tells the page to show the start form or the selected team, and optionally to open one of its tasks. */
export const reveal = z.object({
  type: z.literal('reveal'),
  isStart: z.boolean(),
  open: z.object({ team: text, task: text }).optional(),
});

export type FromTeamPage = z.infer<typeof fromTeamPage>;
export type PageCommand = z.infer<typeof command>;
export type Reveal = z.infer<typeof reveal>;
export type View = z.infer<typeof view>;
export type Want = z.infer<typeof want>;
