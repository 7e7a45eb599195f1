// What a journal stores. Released shapes never change: add optional fields or new events, and see docs/internals/storage.md.
import * as z from 'zod';
import { event } from './event-schema';
import { isolation, mergingEvents, resultEvents } from '../merging/events';
import { reviewEvents } from '../review/events';
import { fallback, providerEvents } from './provider-events';
import { MEASURES } from './spend';

const text = z.string();
const ids = z.array(text);

export const delivery = z.enum(['wakeup', 'quiet']);
export const thinking = z.enum(['off', 'minimal', 'low', 'medium', 'high']);
export const taskStatus = z.enum(['pending', 'in_progress', 'verifying', 'completed', 'deleted']);
export const todo = z.object({ content: text, status: z.enum(['pending', 'in_progress', 'completed']) });

/** Who made the team, and so who leads it when Muster does not. */
const origin = z.enum(['user', 'call-tool', 'agent-mode', 'extension']);
const pause = z.object({
  cause: z.enum(['user', 'restart', 'budget', 'model', 'git', 'settings']),
  detail: text.optional(),
  /** The model that cannot be used, where another could take its place. */
  model: text.optional(),
  /** The reset time that a provider has named. The team resumes by itself then. */
  resumeAt: z.number().optional(),
  /** A bug of Muster's own stopped the work that `cause` names. */
  internal: z.literal(true).optional(),
});
const measure = z.enum(MEASURES);
/** With no cost, the model has no price. */
const charge = z.object({ tokens: z.number(), cost: z.number().optional() });
/** `muster.permissions` and `muster.budget.*`, with the prices that a budget for cost is counted by. */
const carriedSettings = z.object({
  permissions: z.enum(['ask', 'edit', 'sandbox', 'auto']),
  budget: z.partialRecord(measure, z.number()),
  prices: z.record(
    text,
    z.partialRecord(z.enum(['input', 'output', 'cacheRead', 'cacheWrite', 'request']), z.number()),
  ),
  isFromEditor: z.boolean(),
  /** A permission or a budget was invalid, and is left out until it has been fixed. */
  isIncomplete: z.literal(true).optional(),
});
/** `file` is among the team's images, which lie beside its journal. */
const image = z.object({ name: text, file: text.regex(/^\w+\.\w+$/) });
const images = z.array(image).optional();
const attachment = z.object({ name: text, content: text, image: image.optional() });
const toolCall = z.object({ id: text, name: text, input: z.unknown() });
/**
 * - `repeatable`: made again, it gives the same, as reading or writing a file does.
 * - `wait`: it waits for the team.
 * - `step`: an agent makes it with a tool of its own, and only its title is known.
 */
const callKind = z.enum(['repeatable', 'wait', 'step', 'other']);
/** Only format 1 has no `kind`. */
const madeCall = toolCall.extend({ kind: callKind.optional() });
const metadata = z.union([z.literal('same'), z.record(text, z.unknown())]).optional();
/** Format 1 has no `source` and no `content`. The model port says what each field holds. */
const thoughts = z.object({
  after: text,
  field: text.optional(),
  parts: z.array(z.object({ text, signature: text.optional(), redactedData: text.optional() })),
  source: text.optional(),
  content: z
    .array(
      z.discriminatedUnion('type', [
        z.object({ type: z.literal('reasoning'), text, metadata }),
        z.object({ type: z.literal('text'), length: z.number(), metadata }),
        z.object({ type: z.literal('call'), id: text, metadata }),
      ]),
    )
    .optional(),
});
const jobOutcome = z.enum(['completed', 'failed', 'killed']);

/** Where a member stands with its latest instruction. */
const reportOwed = z.object({ reported: z.boolean(), reminded: z.boolean() });

/** A role file as it was at the spawn. Tools are Muster's names, or patterns for the editor's. */
const roleFile = z.object({
  file: text,
  instructions: text,
  allowed: ids.optional(),
  denied: ids.optional(),
  /** Whether those lists leave a tool that edits files. Only format 1 does not say. */
  edits: z.boolean().optional(),
  notApplied: ids,
});

const profile = z.object({
  name: text,
  host: text,
  model: text.optional(),
  thinking: thinking.optional(),
  thinkingApplied: z.boolean().optional(),
  role: text.optional(),
  roleFile: roleFile.optional(),
  description: text.optional(),
  instructions: text.optional(),
  /** Relative to the workspace folder. */
  cwd: text.optional(),
  readOnly: z.boolean().optional(),
  /** It only reads until a plan of its own is approved. */
  mustPlan: z.boolean().optional(),
  /** Set for a subagent, which is not on the roster. */
  parent: text.optional(),
  oneShot: z.boolean().optional(),
  sharesBoard: z.boolean().optional(),
  /** Set for a judge, whose parent is Muster. The worktree of `holder` gets the files of `commit`. */
  judge: z.object({ verdictTool: text, commit: text, holder: text }).optional(),
});

const envelope = z.object({
  id: text,
  from: text,
  to: text,
  subject: text.optional(),
  content: text,
  delivery,
  replyTo: text.optional(),
  /** The recipient owes a report on it. */
  instruction: z.boolean().optional(),
  /** A follow-up waits until the recipient's turn with this number is over. */
  afterTurn: z.int().optional(),
  /** The answers that a question offers. */
  choices: z.array(text).optional(),
  /** The lead's copy of a teammate's answer to the user. */
  isCopy: z.literal(true).optional(),
});

const taskFields = z.object({
  subject: text,
  description: text,
  status: taskStatus,
  owner: text.nullable(),
  blockedBy: ids,
  writeScopes: ids,
  result: text.nullable(),
  /** Members who gave the task back, and are not offered it again. */
  declinedBy: ids,
  /** False if its work merges without the check, as tests do that come before their code. */
  check: z.boolean().optional(),
  /** What its owner is given to read as it starts: paths, each with or without `:first-last` lines. */
  files: ids.optional(),
});

const approvalRequest = z.object({
  id: text,
  member: text,
  /** The call that waits for the answer. A plan and a host have none. */
  call: text.optional(),
  kind: z.enum(['command', 'edit', 'plan', 'tool', 'host']),
  /** The command line, the call or the host, or the edit or the plan in a few words. */
  subject: text,
  /** Why this needs the user. */
  reason: text,
  /** The lines that the edit changes, the whole plan, or what needs the host. */
  detail: text.optional(),
  /** The file before and after the edit. */
  diff: z.object({ path: text, before: text, after: text }).optional(),
  /**
   * What "always allow" can match: a bash command line, an edit's paths, a tool or a host. Absent if the user must be
   * asked every time.
   */
  reach: z
    .union([z.object({ line: text }), z.object({ paths: ids }), z.object({ tool: text }), z.object({ host: text })])
    .optional(),
  isForLead: z.boolean().optional(),
});

export const teamEvent = z.discriminatedUnion('type', [
  event('team-created', { name: text, origin, isolation: isolation.optional() }),
  event('team-named', {
    name: text,
    description: text.optional(),
    defaultModel: text.optional(),
    playbook: text.optional(),
  }),
  event('team-paused', { pause }),
  event('team-resumed', {}),
  event('team-archived', {}),
  /** A goal of format 1 is not `isReviewable`. */
  event('goal-started', { text, isReviewable: z.literal(true).optional() }),
  event('goal-attached', { attachments: z.array(attachment) }),
  event('goal-finished', { report: text, isGivenUp: z.literal(true).optional() }),
  /** For each of this team's goals, these limits take the place of the settings. */
  event('budget-chosen', { limits: z.partialRecord(measure, z.number()) }),
  event('budget-reset', {}),
  /** The limit is now the setting plus `to`. */
  event('budget-raised', { measure, to: z.number() }),
  event('budget-warned', { measure, limit: z.number(), message: text }),
  event('settings-carried', { settings: carriedSettings }),
  event('news-noted', { task: text }),
  event('news-heard', {}),
  event('team-planned', {}),
  event('note-added', { author: text, text }),

  event('member-added', { profile, forkOf: text.optional() }),
  event('member-reseated', { profile }),
  event('member-moved', {
    member: text,
    model: text,
    thinkingApplied: z.boolean().optional(),
    fallback: fallback.optional(),
    /** The value of `muster.defaultModel` that the user's choice overrides. */
    overrides: text.optional(),
  }),
  event('member-held', { member: text, reason: text }),
  event('member-released', { member: text }),
  event('member-leaving', { member: text }),
  event('member-stopped', { member: text, error: text.optional() }),
  event('turn-started', { member: text }),
  event('turn-ended', { member: text, interrupted: z.boolean(), result: text.optional() }),
  event('duty-changed', { member: text, duty: reportOwed.nullable(), fresh: z.boolean().optional() }),
  event('wait-ended', { member: text }),

  /**
   * `answers` is the id of the question that this message answers, or null. It is set on questions and on mail from the
   * user. Earlier releases did not store it.
   */
  event('message-sent', { message: envelope, answers: text.nullable().optional() }),
  /** `typed` is the id of the prompt, where the user has typed the message into the member's agent. */
  event('messages-delivered', { member: text, ids, cutAt: z.int().optional(), typed: text.optional() }),
  event('messages-read', { ids }),
  event('host-noted', { member: text, notes: z.record(text, text), afresh: z.boolean().optional() }),
  /** The member's queued mail stops waking it, until new wakeup mail arrives. */
  event('mail-parked', { member: text }),
  /** Without an `id`, all of the member's questions are dismissed. */
  event('question-dismissed', { member: text, id: text.optional() }),

  event('task-created', { id: text, createdBy: text, fields: taskFields }),
  event('task-changed', { id: text, fields: taskFields.partial() }),

  event('briefed', { member: text, text, edition: z.int(), images }),
  /**
   * The summary replaces the first `dropped` entries of the member's context, and the prompt replaces its briefings.
   */
  event('compacted', { member: text, dropped: z.int(), summary: text, prompt: text, edition: z.int() }),
  event('request-started', { member: text, task: text.optional(), estimate: charge.optional() }),
  event('request-ended', { member: text, task: text.optional(), correction: charge, isExact: z.boolean() }),
  event('replied', { member: text, text, calls: z.array(madeCall), thoughts: thoughts.optional() }),
  /** What had streamed in when its turn was cut. It comes after the end of that turn. */
  event('reply-interrupted', { member: text, text }),
  event('call-started', { member: text, call: text }),
  event('call-finished', { member: text, call: text, output: text, failed: z.boolean(), images }),
  event('file-seen', { member: text, path: text, digest: text, whole: z.boolean() }),
  event('todos-written', { member: text, todos: z.array(todo) }),
  event('approval-requested', { approval: approvalRequest }),
  event('approval-answered', { id: text, allowed: z.boolean(), reason: text.optional() }),
  /** The command or call that needed these hosts has ended, so the answers no longer apply. */
  event('host-requests-closed', { ids }),
  event('sandbox-tried', { problem: text.optional() }),

  event('job-started', {
    id: text,
    owner: text,
    description: text,
    subagent: text.optional(),
    foreground: z.boolean().optional(),
    call: text.optional(),
  }),
  event('job-finished', { id: text, status: jobOutcome, output: text, notice: text.optional() }),

  ...providerEvents,
  ...mergingEvents,
  ...resultEvents,
  ...reviewEvents,
]);

/** One record of a journal: events that hold together or not at all. `at` is in ms since 1970; `by` made the call. */
export const commit = z.object({ at: z.number(), by: text, events: z.array(teamEvent) });

export type Commit = z.infer<typeof commit>;
export type TeamEvent = z.infer<typeof teamEvent>;
export type EventOf<Type extends TeamEvent['type']> = Extract<TeamEvent, { type: Type }>;
export type ApprovalRequest = z.infer<typeof approvalRequest>;
export type Attachment = z.infer<typeof attachment>;
export type CallKind = z.infer<typeof callKind>;
export type Charge = z.infer<typeof charge>;
export type Delivery = z.infer<typeof delivery>;
export type ReportOwed = z.infer<typeof reportOwed>;
export type Envelope = z.infer<typeof envelope>;
export type Image = z.infer<typeof image>;
export type JobOutcome = z.infer<typeof jobOutcome>;
export type Origin = z.infer<typeof origin>;
export type CarriedSettings = z.infer<typeof carriedSettings>;
export type Pause = z.infer<typeof pause>;
export type Profile = z.infer<typeof profile>;
export type TaskFields = z.infer<typeof taskFields>;
export type TaskStatus = z.infer<typeof taskStatus>;
export type Thinking = z.infer<typeof thinking>;
export type Thoughts = z.infer<typeof thoughts>;
export type Todo = z.infer<typeof todo>;
export type ToolCall = z.infer<typeof toolCall>;
