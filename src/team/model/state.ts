// A team in memory. Only the fold changes it. The sets and maps are indexes, so that no call's cost grows with history.
import type { Choice, Comparison } from '../attempts/events';
import type { CheckProblem, Isolation, Merge, Move, Patch, ProjectCommands, Verdict } from '../merging/events';
import type { TeamResult } from '../merging/result';
import type { ReviewRecord } from '../review/events';
import type {
  ApprovalRequest,
  Attachment,
  CarriedSettings,
  ReportOwed,
  CallKind,
  Charge,
  Envelope,
  Image,
  JobOutcome,
  Origin,
  Pause,
  Profile,
  TaskFields,
  TeamEvent,
  Thoughts,
  Todo,
  ToolCall,
} from './events';
import { LEAD, nameKey, OUTSIDE, USER } from './names';
import type { Fallback, Retry } from './provider-events';
import { freshBudget, type Budget, type Measure, type Spend } from './spend';

export interface Message extends Envelope {
  state: 'queued' | 'delivered' | 'seen';
  sentAt: number;
  /** Its index in the recipient's inbox. */
  position: number;
}

export interface Inbox {
  all: Message[];
  queued: Set<Message>;
  delivered: Set<Message>;
  /** How many of the queued messages are wakeups. */
  wakeups: number;
}

export interface Task extends TaskFields {
  id: string;
  revision: number;
  createdBy: string;
  dependents: Set<Task>;
  /** What has been done for it, and is not merged. */
  work?: Patch;
  /** One for each time that it was completed with changes. */
  merges: Merge[];
  verdict?: Verdict;
  /** How often in a row it has come back from the queue. */
  returns: number;
  isAccepted?: boolean;
  spend: Spend;
}

export type Entry =
  | { kind: 'briefing'; text: string; images?: Image[] }
  | { kind: 'mail'; messages: Message[]; cutAt?: number }
  | { kind: 'reply'; text: string; calls: ToolCall[]; thoughts?: Thoughts; isInterrupted?: true }
  | { kind: 'result'; call: string; output: string; failed: boolean; images?: Image[] }
  | { kind: 'summary'; text: string };

/** One entry of the history on the team's page. A task's fields are as they were at the time. */
export type Moment = { at: number } & (
  | { kind: 'mail'; message: Message; isBroadcast?: true }
  | { kind: 'goal'; text: string }
  | { kind: 'reply'; entry: Extract<Entry, { kind: 'reply' }> }
  | ({ kind: 'task'; task: string } & Pick<Task, 'status' | 'owner' | 'verdict'>)
  | { kind: 'apply'; isUndo: boolean }
  | { kind: 'event'; event: TeamEvent }
);

/** A forked member's context begins with another's work, between two marks. */
export type ContextEntry = Entry | { kind: 'fork'; edge: 'start' | 'end' };

/** A tool call that has no result yet. */
export interface OpenCall extends ToolCall {
  kind: CallKind;
  /** Its effect outside the journal may have begun. */
  started: boolean;
  approval?: Approval;
  job?: Job;
}

export interface Approval extends ApprovalRequest {
  answer?: { allowed: boolean; reason?: string };
}

export interface Job {
  id: string;
  owner: string;
  description: string;
  /** The subagent whose turn this job is. Without one, the job is a background command. */
  subagent?: string;
  /** The call that started it waits for the result. */
  foreground?: boolean;
  status: 'running' | JobOutcome;
  output?: string;
  /** The message that brings the result to the owner. */
  notice?: string;
}

/** How a member spends its time, from `since` until its next span begins. */
export interface Span {
  phase: 'working' | 'waiting' | 'idle' | 'gone';
  since: number;
  task?: string;
}

export interface Member {
  readonly name: string;
  profile: Profile;
  life: 'live' | 'leaving' | 'stopped' | 'failed';
  error?: string;
  /** The number of its latest turn. */
  turn: number;
  lastTurn?: { interrupted: boolean; result?: string };
  reportOwed: ReportOwed | null;
  /** Those who have not answered its wakeup mail. */
  awaiting: Set<string>;
  /** How much of its inbox and of the team's changes `wait_agent` has reported. */
  waited: { mail: number; changes: number };
  subagents: Member[];
  transcript: Entry[];
  /** What its model is shown after the prompt. */
  context: ContextEntry[];
  /** The transcript's length when its last turn ended. */
  finishedEntries: number;
  /** Its first briefing on its present host, or the one that its last compaction wrote. */
  prompt?: string;
  /** The team's `edition` when it was last briefed. */
  briefedOn?: number;
  /** Its profile has changed since it was last briefed. */
  rejoined?: boolean;
  openCalls: OpenCall[];
  /** Each file as it last read or wrote it, and whether it saw all of it. */
  seenFiles: Map<string, { digest: string; whole: boolean }>;
  todos: Todo[];
  /** Its latest plan since it last joined the team. */
  plan?: Approval;
  spend: Spend;
  /** The estimate for its request in flight, which the team's `spending` does not hold yet. */
  unsettled?: Charge;
  spans: Span[];
  /**
   * How many messages were exchanged, with no work in between, up to the latest one that it received, and who sent that
   * one.
   */
  chatter: { length: number; with: string };
  /** How often each call has failed since the member last made progress. */
  failures: Map<string, number>;
  /** How many replies in a row have made just these calls. */
  echo: { calls: string; times: number };
  /** Why the member is held. Its turn does not continue until the user releases it. */
  hold?: string;
  /** The last prompt that the user typed into its agent, and the turn that took it. */
  typed?: { id: string; turn: number };
  /** Set while it waits for the next try at a request. */
  retry?: Retry;
  fallback?: Fallback;
  /** The value of `muster.defaultModel` when the user chose its model. */
  overriddenDefault?: string;
  /** What its host needs to resume it. */
  notes: Record<string, string>;
}

export interface Goal {
  text: string;
  attachments: Attachment[];
  /** The lead's report, once the goal is finished. One that was cancelled for another never has one. */
  report?: string;
  /** How many messages there were at its start. Absent for a goal that gets no review. */
  reviewFrom?: number;
  /** An earlier goal's work was still unapplied when this goal started. */
  addsToChange?: boolean;
}

/** A short finding that every member is told. */
export interface TeamNote {
  id: string;
  author: string;
  text: string;
}

/** One of several separate tries at a goal. */
export interface Attempt {
  readonly task: Task;
  readonly member: Member;
  /** Set once it can no longer be chosen, except by the user. */
  whyDropped?: string;
  /** What the judge said of it. */
  assessment?: string;
}

export interface Attempts {
  readonly all: Attempt[];
  /** The number of the lead's latest turn when they started, or when one was last chosen. */
  readonly leadTurn: number;
  /** Set while a judge is at work. */
  comparison?: Comparison;
  readonly choice?: Choice;
  /** The user has discarded the chosen one's work. */
  isDiscarded?: boolean;
}

export interface Worktree {
  /** A member of the roster, `muster` for the queue, `user` for trying the result, or `SPARE`. */
  holder: string;
  folder: string;
  port: number;
  /** What differs from this commit is the holder's work. */
  from: string;
  /** The task that the work is for. */
  task?: string;
  moving?: Move;
  /** The holder has taken a turn since its work was last collected. */
  isTouched: boolean;
  /** A digest of the setup that ran, and of the lockfiles that it ran on. */
  prepared?: string;
  /** While the setup runs: the tree of the files before it. */
  beforeSetup?: string;
  /** What the setup made or copied, which is nobody's work. */
  excluded: string[];
}

/** Each event replaces the whole object, so whoever holds one can tell that it is no longer the latest. */
export interface Trial {
  readonly isDue?: boolean;
  /** The commands that were tried. */
  readonly commands?: ProjectCommands;
  readonly problem?: CheckProblem;
  /** The user has chosen to go on in spite of the problem. */
  readonly isWaived?: boolean;
}

export interface TeamState {
  readonly id: string;
  name: string;
  /** False while the name is provisional. */
  named: boolean;
  origin: Origin;
  description?: string;
  defaultModel?: string;
  replacedDefault?: { setting: string; model: string };
  /** From its template: how the lead should run it. */
  playbook?: string;
  createdAt: number;
  pause?: Pause;
  archived: boolean;
  /** Who shut it down. */
  archivedBy?: string;
  goals: Goal[];
  /** The lead has asked for the tools that run a team. */
  isTeamPlanned?: true;
  notes: TeamNote[];
  history: Moment[];
  /** Goes up with every change that members are briefed on: name, goal, roster. */
  edition: number;
  budget: Budget;
  /** The limits that the user gave this team at its start, in the place of the settings. */
  chosenBudget?: Partial<Record<Measure, number>>;
  /** Absent in a team of format 1 that no later release has run. */
  carried?: CarriedSettings;
  /** What all its goals together had used, at each second in which that changed. */
  spending: (Record<Measure, number> & { at: number })[];
  /** The team's switches to a fallback model and its waits for a limit to reset, each with the number of its goal. */
  providerNotes: { at: number; text: string; goal: number }[];
  /** When its latest event was. */
  changedAt: number;
  /** What has happened that the lead has not been woken for. */
  news: { tasks: Set<Task>; mail: boolean };
  /** The changes that `wait_agent` reports, other than mail. */
  changes: { kind: 'task' | 'member'; id: string; by: string }[];

  /** The roster and the subagents, by `nameKey`. */
  members: Map<string, Member>;
  roster: Member[];
  /** Members in a turn. */
  working: Set<Member>;
  /** The judges that have not gone. */
  judges: Set<Member>;

  messages: Message[];
  inboxes: Map<string, Inbox>;
  /** The names that have wakeup mail queued, and not parked. */
  summoned: Set<string>;
  /** Wakeup mail that the user has not answered, by sender and oldest first. No list is empty. */
  questions: Map<string, Message[]>;

  tasks: Map<string, Task>;
  openTasks: Set<Task>;
  deletedTasks: number;
  /** Ready tasks, by owner. */
  readyTasks: Map<string, Set<Task>>;
  startedTasks: Set<Task>;
  /** The merge queue, oldest first. */
  verifying: Set<Task>;

  /** Only in a team that was started with several attempts at its goal. */
  attempts?: Attempts;

  isolation: Isolation;
  /** Absent until a member first writes in a worktree. */
  result?: TeamResult;
  /** By holder. */
  worktrees: Map<string, Worktree>;
  /** The check of the whole change. `failures` counts consecutive failures. */
  finalCheck: { isDue: boolean; failures: number; verdict?: Verdict };
  /** The suggested commands, while they wait for the user's answer. */
  offeredCommands?: ProjectCommands;
  trial: Trial;
  /** For the next report: the flags on merged tasks, and the latest verdict on the whole. */
  unreported: { flags: string[]; verdict?: Verdict };
  reviews: ReviewRecord[];
  openReviews: Set<ReviewRecord>;

  callCount: number;
  approvalCount: number;
  /** Approvals that wait for an answer. */
  approvals: Map<string, Approval>;
  /** The requests for hosts that are not closed, answered or not. */
  hostRequests: Map<string, Approval>;
  isSandboxTried?: true;
  /** Why the team had no sandbox when that was last tried. */
  sandboxProblem?: string;
  jobs: Map<string, Job>;
  runningJobs: Set<Job>;
}

export const emptyInbox = (): Inbox => ({ all: [], queued: new Set(), delivered: new Set(), wakeups: 0 });

export const emptyTeam = (id: string): TeamState => ({
  id,
  name: id,
  named: false,
  origin: 'user',
  createdAt: 0,
  archived: false,
  goals: [],
  notes: [],
  history: [],
  edition: 0,
  budget: freshBudget(),
  spending: [],
  providerNotes: [],
  changedAt: 0,
  news: { tasks: new Set(), mail: false },
  changes: [],
  members: new Map(),
  roster: [],
  working: new Set(),
  judges: new Set(),
  messages: [],
  inboxes: new Map([[USER, emptyInbox()]]),
  summoned: new Set(),
  questions: new Map(),
  tasks: new Map(),
  openTasks: new Set(),
  deletedTasks: 0,
  readyTasks: new Map(),
  startedTasks: new Set(),
  verifying: new Set(),
  isolation: 'shared',
  worktrees: new Map(),
  finalCheck: { isDue: false, failures: 0 },
  trial: {},
  unreported: { flags: [] },
  reviews: [],
  openReviews: new Set(),
  callCount: 0,
  approvalCount: 0,
  approvals: new Map(),
  hostRequests: new Map(),
  jobs: new Map(),
  runningJobs: new Set(),
});

/**
 * Unwraps a value that an event or an index refers to. If it is missing, that is a bug or a damaged journal, never a
 * caller's mistake.
 */
export function known<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new Error(`${name} is not part of the team`);
  return value;
}

export const memberOf = (state: TeamState, name: string): Member => known(state.members.get(nameKey(name)), name);
export const inboxOf = (state: TeamState, name: string): Inbox => known(state.inboxes.get(name), name);
export const taskOf = (state: TeamState, id: string): Task => known(state.tasks.get(id), id);
export const leadOf = (state: TeamState): Member => memberOf(state, LEAD);

export const findMessage = (state: TeamState, id: string): Message | undefined =>
  state.messages[Number(/^msg-(\d+)$/.exec(id)?.[1]) - 1];

export const isGone = ({ life }: Member): boolean => life === 'stopped' || life === 'failed';
export const isTeammate = ({ name, profile }: Member): boolean => name !== LEAD && profile.parent === undefined;
export const isHosted = ({ profile }: Member): boolean => profile.host !== OUTSIDE;
export const isActive = (state: TeamState): boolean => !state.archived && !state.pause;

/** Whether its turn may take a step. */
export const mayWork = (state: TeamState, member: Member): boolean =>
  isActive(state) && member.life === 'live' && member.hold === undefined;

export const waitingPlan = ({ plan }: Member): Approval | undefined => (plan?.answer ? undefined : plan);

/** Whether a turn could start for it. */
export const isIdle = (state: TeamState, member: Member): boolean =>
  member.life === 'live' && isHosted(member) && !state.working.has(member);

/** Whether nothing has entered its transcript since its last turn ended. */
export const isTurnUntouched = ({ transcript, finishedEntries }: Member): boolean =>
  transcript.length === finishedEntries;

/** Whether the user has typed into its agent during its latest turn. */
export const isTalkingToUser = ({ typed, turn }: Member): boolean => typed?.turn === turn;

/** Providers repeat call ids, so Muster numbers calls itself. Some accept only nine letters and digits. */
export const nextCallId = (state: TeamState, ahead = 0): string =>
  `call${(state.callCount + ahead + 1).toString(36).padStart(5, '0')}`;

export const openBlockers = (state: TeamState, task: Task): Task[] =>
  task.blockedBy.map((id) => taskOf(state, id)).filter((blocker) => blocker.status !== 'completed');

export const isReady = (state: TeamState, task: Task): boolean =>
  task.status === 'pending' && openBlockers(state, task).length === 0;

export const tasksHeldBy = (state: TeamState, name: string): Task[] =>
  [...state.startedTasks].filter((task) => task.owner === name);

export const jobsOf = (state: TeamState, name: string): Job[] =>
  [...state.runningJobs].filter((job) => job.owner === name);

export function openGoal(state: TeamState): Goal | undefined {
  const goal = state.goals.at(-1);
  return goal?.report === undefined ? goal : undefined;
}
