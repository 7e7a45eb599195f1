// What a journal stores of worktrees and the merge queue. Commits and trees are given by their git ids.
import * as z from 'zod';
import { attemptEvents } from '../attempts/events';
import { event } from '../model/event-schema';

const text = z.string();

export const isolation = z.enum(['worktree', 'shared']);

/** What turns one commit or tree into another. */
export const patch = z.object({ from: text, to: text });

/** One task's commit in the team's result. */
export const merge = patch.extend({ task: text });

const verdict = z.object({
  outcome: z.enum(['passed', 'flaky', 'unchecked', 'accepted', 'failed', 'conflict']),
  /** A sentence that says what was run, or why nothing was. */
  summary: text,
  /** What a failing command printed. */
  output: text.optional(),
  /** Warnings about changes that may weaken the check, such as a deleted test. */
  flags: z.array(text).optional(),
  /** The tests that fail without the work too, if no other does. */
  oldFailures: z.array(text).optional(),
});

/** Why the setup or the check fails on files that contain none of the work being judged. */
const checkProblem = z.object({
  step: z.enum(['setup', 'check']),
  cause: z.enum(['missing', 'timeout', 'failed']),
  command: text,
  output: text,
  /** Present if every failure has a name, so that new ones can be told from these. */
  failingTests: z.array(text).optional(),
  /** Where it ran, in a team that has the sandbox. Only the user lets it run outside. */
  sandbox: z.enum(['inside', 'outside']).optional(),
  /** What the sandbox was seen to block, if anything. */
  blocked: z
    .array(z.object({ kind: z.enum(['write', 'read', 'hosts', 'variables', 'socket']), target: text }))
    .optional(),
});

/** How to prepare a worktree and check the work in it. An empty command stands for none. */
export const projectCommands = z.object({ setup: text, check: text, copyFiles: z.array(text) });

const move = z.object({
  /** From the worktree's files as they are to what they will be. */
  files: patch,
  onto: text,
  task: text.optional(),
});

export const mergingEvents = [
  event('folder-shared', {}),
  event('recipe-offered', { recipe: projectCommands }),
  event('recipe-answered', {}),
  event('trial-requested', {}),
  /** Without commands, there was nothing to try. */
  event('trial-ended', { commands: projectCommands.optional(), problem: checkProblem.optional() }),
  event('check-problem-waived', {}),

  event('worktree-added', { holder: text, folder: text, port: z.int(), from: text }),
  /** The setup starts, on the files of this tree. */
  event('worktree-preparing', { holder: text, tree: text }),
  event('worktree-prepared', { holder: text, digest: text.optional(), excluded: z.array(text) }),
  event('worktree-moving', { holder: text, move }),
  event('worktree-moved', { holder: text, from: text, task: text.optional() }),
  event('worktree-collected', { holder: text, from: text }),
  event('worktree-removed', { holder: text }),

  event('work-kept', { task: text, work: patch.nullable() }),
  /** The user wants it merged, whatever the check and the hook say. */
  event('work-accepted', { task: text }),
  /** Without a verdict, it has passed with nothing to judge. */
  event('work-judged', { task: text, verdict: verdict.optional() }),
  event('work-merged', { merges: z.array(merge), files: z.int() }),
  event('final-check-requested', {}),
  event('final-check-ended', { verdict }),
  ...attemptEvents,
] as const;

export type CheckProblem = z.infer<typeof checkProblem>;
export type Isolation = z.infer<typeof isolation>;
export type Merge = z.infer<typeof merge>;
export type MergingEvent = z.infer<(typeof mergingEvents)[number]>;
export type Move = z.infer<typeof move>;
export type Patch = z.infer<typeof patch>;
export type ProjectCommands = z.infer<typeof projectCommands>;
export type Verdict = z.infer<typeof verdict>;

/** The branch that the user is on, or `HEAD` if they are on none. Format 1 does not say. */
const branch = text.optional();

/** Describes a base that contains only some of the change's files. */
const appliedPart = z.object({
  /** The last commit of the result that is applied in full. */
  after: text,
  /** The check's verdict on the base with the chosen files applied. */
  verdict: verdict.optional(),
});

const application = z.object({
  /** From the user's files as they are to what they will be. */
  files: patch,
  /** The name of the folder in which it is staged. Format 1 has none. */
  write: text.regex(/^[\w-]+$/).optional(),
  /** Only format 1 has these. In later formats a staged file already has the right line ends. */
  lineEnds: z.array(z.object({ path: text, end: z.enum(['lf', 'crlf']) })).optional(),
  /** The team's base afterwards. */
  base: text,
  part: appliedPart.optional(),
  isUndo: z.boolean(),
  /** For an Undo, the user's own commit at the time. */
  head: text.optional(),
});

export const resultEvents = [
  event('base-taken', {
    head: text.optional(),
    branch,
    base: text,
    /** The merges that were not applied yet, replayed on the new base. */
    merges: z.array(merge),
    /** Maps each former commit of those merges to the new commit that holds the same work. */
    replayed: z.array(patch).optional(),
    files: z.int(),
  }),
  event('base-outdated', {}),
  event('base-confirmed', { branch }),

  event('apply-started', { application }),
  /** `message` is the id of the notice that tells the user how an interrupted Apply ended. */
  event('apply-ended', { isDone: z.boolean(), files: z.int(), message: text.optional() }),
  event('result-branched', { name: text, tip: text }),
  event('result-discarded', {}),
] as const;

export type AppliedPart = z.infer<typeof appliedPart>;
export type Application = z.infer<typeof application>;
export type ResultEvent = z.infer<(typeof resultEvents)[number]>;
