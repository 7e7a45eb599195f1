// Changing a task: compare-and-set on its revision, then one rule per action.
import { boardActor, checkMayWrite, cleanScopes, findBlockers, findOwner, findTask, liveOwner } from './board';
import type { Change } from '../model/change';
import { noteInstruction, noteReport } from '../members/report-owed';
import type { TaskFields, TaskStatus } from '../model/events';
import { checkTextSizes } from '../model/limits';
import { notify } from '../mail/mailbox';
import { taskInHand } from '../merging/state';
import { ANYONE, hasAuthority, nameKey } from '../model/names';
import { taskTakenAway } from '../mail/notices';
import { Refusal, TwofoldRefusal } from '../model/refusal';
import { openBlockers, type Task, type TeamState } from '../model/state';
import { stopWork } from '../members/turn-endings';
import { cleanFiles } from './task-files';

export const TASK_ACTIONS = [
  'claim',
  'complete',
  'release',
  'edit',
  'set_dependencies',
  'reassign',
  'reopen',
  'delete',
] as const;

export interface TaskUpdate {
  action: (typeof TASK_ACTIONS)[number];
  result?: string;
  subject?: string;
  description?: string;
  writeScopes?: string[];
  files?: string[];
  blockedBy?: string[];
  owner?: string;
  /** For `complete`: there is something to merge, a check or a hook. */
  needsVerifying?: boolean;
}

interface Rule {
  /** Who may do it, besides the lead and the user. */
  who: 'any' | 'owner' | 'owner or creator' | 'nobody';
  from: TaskStatus[];
  decide: (context: { state: TeamState; actor: string; task: Task; update: TaskUpdate }) => Partial<TaskFields>;
}

const STATUS_WORDS: Record<TaskStatus, string> = {
  pending: 'waiting to start',
  in_progress: 'in progress',
  verifying: 'being checked',
  completed: 'completed',
  deleted: 'deleted',
};

const OPEN: TaskStatus[] = ['pending', 'in_progress'];

const rules: Record<TaskUpdate['action'], Rule> = {
  claim: {
    who: 'any',
    from: OPEN,
    decide({ state, actor, task }) {
      const isFree = task.status === 'pending' && [null, ANYONE, actor].includes(task.owner);
      if (!isFree) {
        const whose = task.owner === actor ? 'yours. Go on with it' : `${task.owner ?? ''}'s. Choose another task`;
        throw new Refusal('ALREADY_CLAIMED', `${task.id} is already ${whose}.`);
      }
      checkUnblocked(state, task);
      return { status: 'in_progress', owner: findOwner(state, actor, task.writeScopes) };
    },
  },
  complete: {
    who: 'owner',
    from: OPEN,
    decide({ state, task, update }) {
      const status = update.needsVerifying ? 'verifying' : 'completed';
      if (task.status === 'in_progress') return { status, result: update.result ?? task.result };
      checkUnblocked(state, task);
      throw new TwofoldRefusal('INVALID_TRANSITION', {
        user: `${task.id} has not started. Assign it first, or delete it.`,
        model: `${task.id} has not started. Claim it first.`,
      });
    },
  },
  release: {
    who: 'owner',
    from: OPEN,
    decide({ task }) {
      if (task.owner === null || task.owner === ANYONE) {
        throw new Refusal('INVALID_TRANSITION', `Nobody holds ${task.id}, so there is nothing to release.`);
      }
      return { status: 'pending', owner: ANYONE, declinedBy: [...task.declinedBy, task.owner] };
    },
  },
  edit: {
    who: 'owner or creator',
    from: [...OPEN, 'completed'],
    decide({ state, task, update: { subject, description, writeScopes, files } }) {
      if (task.owner !== null && writeScopes) checkMayWrite(state, task.owner, writeScopes);
      const fields = {
        ...(subject !== undefined && { subject }),
        ...(description !== undefined && { description }),
        ...(writeScopes && { writeScopes: cleanScopes(writeScopes) }),
        ...(files && { files: cleanFiles(files) }),
      };
      if (Object.keys(fields).length > 0) return fields;
      throw new Refusal('INVALID_ARGUMENT', 'Give "subject", "description", "write_scopes" or "files" to edit.');
    },
  },
  set_dependencies: {
    who: 'owner or creator',
    from: [...OPEN, 'completed'],
    decide({ state, task, update }) {
      if (!update.blockedBy) throw new Refusal('INVALID_ARGUMENT', 'Give "blocked_by": a list of task ids, or [].');
      const blockers = findBlockers(state, update.blockedBy);
      checkNoCycle(task, blockers);
      return { blockedBy: blockers.map(({ id }) => id) };
    },
  },
  reassign: {
    who: 'nobody',
    from: OPEN,
    decide: ({ state, task, update }) => ({
      status: 'pending',
      owner: update.owner === undefined ? null : findOwner(state, update.owner, task.writeScopes),
    }),
  },
  reopen: {
    who: 'owner',
    from: ['completed'],
    decide: ({ state, task }) => ({ status: 'pending', result: null, owner: liveOwner(state, task) }),
  },
  delete: {
    who: 'owner or creator',
    from: [...OPEN, 'completed'],
    decide({ task }) {
      if (task.dependents.size === 0) return { status: 'deleted' };
      const ids = [...task.dependents].map(({ id }) => id).join(', ');
      throw new Refusal('HAS_DEPENDENTS', `${task.id} is needed by ${ids}. Change or delete those first.`);
    },
  },
};

/** Refuses an update as `updateTask` would, and otherwise gives what it would change. */
export function planUpdate(
  change: Pick<Change, 'state' | 'by'>,
  task: Task,
  expectedRevision: number,
  update: TaskUpdate,
): Partial<TaskFields> {
  const { state } = change;
  const actor = boardActor(change);
  const rule = rules[update.action];
  checkTextSizes({ subject: update.subject, description: update.description, result: update.result });
  if (task.revision !== expectedRevision) {
    throw new TwofoldRefusal('STALE_REVISION', {
      user: `${task.id} has changed meanwhile, so nothing was done. It is now ${STATUS_WORDS[task.status]}. Look at it, and try again.`,
      model:
        `${task.id} is at revision ${task.revision}, not ${expectedRevision}. It is ${task.status}, ` +
        `owned by ${task.owner ?? 'nobody'}. If your update still applies, repeat it with revision ${task.revision}.`,
    });
  }
  checkRight(rule, actor, task, update);
  if (!rule.from.includes(task.status)) {
    throw new TwofoldRefusal('INVALID_TRANSITION', {
      user: `${task.id} is ${STATUS_WORDS[task.status]}. You can do this only while it is ${rule.from.map((status) => STATUS_WORDS[status]).join(' or ')}.`,
      model: `${task.id} is ${task.status}; ${update.action} needs ${rule.from.join(' or ')}.`,
    });
  }
  return rule.decide({ state, actor, task, update });
}

export function updateTask(change: Change, id: string, expectedRevision: number, update: TaskUpdate): Task {
  const { state } = change;
  const actor = boardActor(change);
  const task = findTask(state, id);
  const fields = planUpdate(change, task, expectedRevision, update);

  const owner = state.members.get(nameKey(task.owner ?? ''));
  const holder = task.status === 'in_progress' ? owner : undefined;
  const wasInHand = holder !== undefined && taskInHand(state, holder.name) === task;
  change.emit({ type: 'task-changed', id: task.id, fields });
  const isTakenAway = holder
    ? task.status !== 'in_progress'
    : update.action === 'reassign' && task.owner !== owner?.name;
  if (owner && owner.name !== actor && isTakenAway) {
    // Stop the owner's current work, which is for this task. If that interrupts a turn, wake it for its other work.
    const isCut = wasInHand && state.working.has(owner);
    if (wasInHand) stopWork(change, owner);
    notify(change, owner.name, isCut ? 'wakeup' : 'quiet', taskTakenAway(task, actor, update.action));
  }
  if (holder && task.status !== 'in_progress' && (holder.name !== actor || update.action === 'complete')) {
    noteReport(change, holder.name);
  }
  const member = state.members.get(nameKey(actor));
  if (member && update.action === 'claim') noteInstruction(change, member);
  const isNews = update.action !== 'claim' && task.status !== 'verifying';
  if (!hasAuthority(actor) && isNews) change.emit({ type: 'news-noted', task: task.id });
  return task;
}

function checkRight({ who }: Rule, actor: string, task: Task, { action }: TaskUpdate): void {
  const allowed = {
    any: true,
    owner: task.owner === actor,
    'owner or creator': task.owner === actor || task.createdBy === actor,
    nobody: false,
  }[who];
  if (allowed || hasAuthority(actor)) return;
  const others = who === 'nobody' ? '' : ` or its ${who}`;
  throw new Refusal(
    'NOT_ALLOWED',
    `Only the lead${others} may ${action} ${task.id}, and its owner is ${task.owner ?? 'nobody'}. Ask the lead.`,
  );
}

function checkUnblocked(state: TeamState, task: Task): void {
  const blockers = openBlockers(state, task).map(({ id, status }) => `${id} (${status})`);
  if (blockers.length > 0) throw new Refusal('BLOCKED', `${task.id} waits for ${blockers.join(', ')}.`);
}

function checkNoCycle(task: Task, blockers: Task[]): void {
  const downstream = new Set([task]);
  for (const reached of downstream) for (const dependent of reached.dependents) downstream.add(dependent);
  const culprit = blockers.find((blocker) => downstream.has(blocker));
  if (!culprit) return;
  const why = culprit === task ? 'itself' : `${culprit.id}, which already waits for it`;
  throw new Refusal('DEPENDENCY_CYCLE', `${task.id} cannot wait for ${why}.`);
}
