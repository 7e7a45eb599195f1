// The public shapes: what tools and the exported API return. Each is a copy, and never changes afterwards.
import { waitingHostsOf } from '../members/host-requests';
import { scopeWarnings } from '../tasks/board';
import type { Delivery, Pause, TaskStatus, Thinking } from './events';
import { excerpt } from './text';
import type { Verdict } from '../merging/events';
import { MODEL_HOST } from './names';
import { isPlanning } from '../members/plans';
import {
  inboxOf,
  isReady,
  tasksHeldBy,
  waitingPlan,
  type Member,
  type Message,
  type Task,
  type TeamState,
} from './state';

export interface TeamView {
  id: string;
  name: string;
  description?: string;
  defaultModel?: string;
  status: 'active' | 'paused' | 'archived';
}

export type MemberStatus = 'starting' | 'working' | 'waiting' | 'idle' | 'failed' | 'stopped';

export interface MemberView {
  name: string;
  role?: string;
  description?: string;
  host: string;
  model?: string;
  thinking?: Thinking;
  thinkingApplied?: boolean;
  status: MemberStatus;
  activity?: string;
  task?: string;
  unread: number;
  result?: string;
  error?: string;
  parent?: string;
  planning?: true;
  notApplied?: string[];
}

export interface TaskView {
  id: string;
  revision: number;
  subject: string;
  description: string;
  status: TaskStatus;
  owner?: string;
  createdBy: string;
  blockedBy: string[];
  writeScopes: string[];
  ready: boolean;
  warnings: string[];
  result?: string;
  check?: false;
  verdict?: Verdict;
}

export interface MessageView {
  id: string;
  from: string;
  to: string;
  subject?: string;
  content: string;
  delivery: Delivery;
  replyTo?: string;
  state: Message['state'];
  sentAt: string;
}

/** What a host says that a member is doing. It is not an event, and is gone after a restart. */
export interface Activity {
  status: 'starting' | 'working' | 'waiting';
  text: string;
  /** It waits at a dialog of its agent's own, which only the user can answer. */
  atDialog?: boolean;
  /** Its terminal has been closed, and it keeps its work for a moment in case the user opens that again. */
  isTerminalClosed?: boolean;
}

const RESULT_PREVIEW = 400;
const WAITS_FOR: Record<Pause['cause'], string> = {
  user: 'resume',
  restart: 'resume',
  model: 'resume',
  git: 'resume',
  budget: 'budget',
  settings: "your answer on the repository's settings",
};

/** A pause for settings has a `detail` only if one of them is not valid. */
export const waitsFor = ({ cause, detail }: Pause): string =>
  cause === 'settings' && detail !== undefined ? 'a setting to be mended' : WAITS_FOR[cause];

/** Optional fields are absent, not `undefined`, so a view equals its own JSON. */
export function compact<T extends object>(view: T): T;
export function compact(view: Record<string, unknown>): object {
  const present: Record<string, unknown> = {};
  for (const key in view) if (view[key] !== undefined) present[key] = view[key];
  return present;
}

export const teamView = ({ id, name, description, defaultModel, archived, pause }: TeamState): TeamView =>
  compact({ id, name, description, defaultModel, status: archived ? 'archived' : pause ? 'paused' : 'active' });

export const terminalTitle = (state: TeamState, member: string): string =>
  `${excerpt(state.name.replace(/\p{Cc}/gu, ' '), 60)}: ${member}`;

export function memberView(state: TeamState, member: Member, activity: Activity | undefined): MemberView {
  const { name, role, description, host, model, thinking, thinkingApplied, parent, roleFile } = member.profile;
  const { queued, delivered } = inboxOf(state, name);
  const result = member.lastTurn?.result;
  return compact({
    name,
    role,
    description,
    host,
    model,
    thinking,
    thinkingApplied,
    ...standing(state, member, activity),
    task: tasksHeldBy(state, name)[0]?.id,
    unread: queued.size + delivered.size,
    result: result && excerpt(result, RESULT_PREVIEW),
    error: member.error,
    parent,
    planning: isPlanning(member) || undefined,
    notApplied: roleFile?.notApplied.length ? [...roleFile.notApplied] : undefined,
  });
}

function standing(
  state: TeamState,
  member: Member,
  live: Activity | undefined,
): Pick<MemberView, 'status' | 'activity'> {
  if (member.life === 'failed' || member.life === 'stopped') return { status: member.life };
  if (member.hold !== undefined) return { status: 'waiting', activity: 'the user: held in a loop' };
  const isAtRest = !state.working.has(member);
  if (isAtRest && waitingPlan(member)) return { status: 'waiting', activity: 'approval of its plan' };
  // An agent can be starting, or stand at a dialog, with no turn to take.
  if (isAtRest && (!live || live.status === 'working' || member.profile.host === MODEL_HOST)) return { status: 'idle' };
  const approval = member.openCalls.find((call) => call.approval && !call.approval.answer)?.approval;
  if (approval) return { status: 'waiting', activity: `approval: ${excerpt(approval.subject, 80)}` };
  const hosts = waitingHostsOf(state, member.name);
  if (hosts.length > 0) return { status: 'waiting', activity: `approval: ${excerpt(hosts.join(', '), 80)}` };
  if (live) return { status: live.status, activity: live.text };
  return state.pause ? { status: 'waiting', activity: waitsFor(state.pause) } : { status: 'working' };
}

export const taskView = (state: TeamState, task: Task): TaskView =>
  compact({
    id: task.id,
    revision: task.revision,
    subject: task.subject,
    description: task.description,
    status: task.status,
    owner: task.owner ?? undefined,
    createdBy: task.createdBy,
    blockedBy: [...task.blockedBy],
    writeScopes: [...task.writeScopes],
    ready: isReady(state, task),
    warnings: scopeWarnings(state, task),
    result: task.result ?? undefined,
    check: task.check === false ? false : undefined,
    verdict: task.verdict && compact(structuredClone(task.verdict)),
  });

export const messageView = ({
  id,
  from,
  to,
  subject,
  content,
  delivery,
  replyTo,
  state,
  sentAt,
}: Message): MessageView =>
  compact({ id, from, to, subject, content, delivery, replyTo, state, sentAt: new Date(sentAt).toISOString() });
