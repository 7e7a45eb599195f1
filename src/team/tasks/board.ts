// Creating tasks, and the checks that every change to the board shares.
import { posix } from 'node:path';
import { findAddress } from '../members/find-member';
import { mayWrite } from '../members/write-access';
import type { Change } from '../model/change';
import type { TaskFields } from '../model/events';
import { checkTextSizes, MAX_TASKS } from '../model/limits';
import { holderOf } from '../merging/state';
import { ANYONE, hasAuthority, nameKey, USER } from '../model/names';
import { Refusal, TwofoldRefusal } from '../model/refusal';
import { isGone, memberOf, taskOf, type Task, type TeamState } from '../model/state';
import { cleanFiles, isOutsideWorkspace } from './task-files';

/** Every scope of a task is compared with every scope of the others. */
const MAX_SCOPES = 256;
const MAX_SCOPE_CHARS = 1024;

export interface NewTask {
  subject: string;
  description?: string;
  blockedBy?: string[];
  writeScopes?: string[];
  owner?: string;
  check?: boolean;
  files?: string[];
}

/** In whose name a caller uses the board: a subagent acts for its parent. */
export const boardActor = ({ state, by }: Pick<Change, 'state' | 'by'>): string => holderOf(state, by);

export function createTask(change: Change, task: NewTask): Task {
  const { state } = change;
  const createdBy = boardActor(change);
  const { subject, description = '' } = task;
  checkTextSizes({ subject, description });
  if (state.tasks.size - state.deletedTasks >= MAX_TASKS) {
    throw new Refusal('LIMIT', 'The board holds 10,000 tasks. Delete some, or start a new team.');
  }
  const writeScopes = cleanScopes(task.writeScopes ?? []);
  const owner = task.owner === undefined ? null : findOwner(state, task.owner, writeScopes);
  if (owner !== null && owner !== createdBy && !hasAuthority(createdBy)) {
    throw new Refusal('NOT_ALLOWED', 'Only the lead gives tasks to others. Leave out "owner", or name yourself.');
  }
  const blockedBy = findBlockers(state, task.blockedBy ?? []).map(({ id }) => id);
  if (task.check === false && !hasAuthority(createdBy)) {
    throw new Refusal('NOT_ALLOWED', 'Only the lead can exempt a task from the check. Leave out "check".');
  }

  const { check } = task;
  const files = task.files && cleanFiles(task.files);
  const created = appendTask(change, createdBy, {
    subject,
    description,
    status: 'pending',
    owner,
    blockedBy,
    writeScopes,
    check,
    files,
  });
  if (!hasAuthority(createdBy)) change.emit({ type: 'news-noted', task: created.id });
  return created;
}

/** Stores a task with no checks: for those that the rules themselves create. */
export function appendTask(
  change: Change,
  createdBy: string,
  fields: Pick<TaskFields, 'subject' | 'description' | 'status' | 'owner'> & Partial<TaskFields>,
): Task {
  const id = `task-${change.state.tasks.size + 1}`;
  const blank = { blockedBy: [], writeScopes: [], result: null, declinedBy: [] };
  change.emit({ type: 'task-created', id, createdBy, fields: { ...blank, ...fields } });
  return taskOf(change.state, id);
}

/** The task's owner, or `anyone` if that owner has stopped. */
export const liveOwner = (state: TeamState, { owner }: Task): string | null =>
  (state.members.get(nameKey(owner ?? ''))?.life ?? 'live') === 'live' ? owner : ANYONE;

const taskNumber = (task: Task): number => Number(task.id.slice('task-'.length));
export const inBoardOrder = (tasks: Iterable<Task>): Task[] => [...tasks].sort((a, b) => taskNumber(a) - taskNumber(b));

export function findTask(state: TeamState, id: string): Task {
  const task = state.tasks.get(id.trim().toLowerCase());
  if (task) return task;
  const hint = state.tasks.size > 0 ? `The ids run from task-1 to task-${state.tasks.size}.` : 'The board is empty.';
  throw new Refusal('NOT_FOUND', `There is no task ${JSON.stringify(id)}. ${hint}`);
}

export function findBlockers(state: TeamState, ids: string[]): Task[] {
  const blockers = new Set(ids.map((id) => findTask(state, id)));
  for (const { id, status } of blockers) {
    if (status === 'deleted') throw new Refusal('NOT_FOUND', `${id} was deleted, so no task can wait for it.`);
  }
  return [...blockers];
}

export function findOwner(state: TeamState, name: string, writeScopes: string[]): string {
  if (nameKey(name) === ANYONE) return ANYONE;
  const owner = findAddress(state, name);
  if (owner === USER) return owner;
  const member = memberOf(state, owner);
  if (member.profile.parent !== undefined) {
    throw new Refusal('INVALID_ARGUMENT', `${owner} is a subagent. Only members of the roster own tasks.`);
  }
  if (isGone(member) || member.life === 'leaving') {
    throw new TwofoldRefusal('NOT_ALLOWED', {
      user: `${owner} has stopped. Bring it back first, or choose another owner.`,
      model: `${owner} has stopped. Spawn it again first, or choose another owner.`,
    });
  }
  checkMayWrite(state, owner, writeScopes);
  return owner;
}

export function checkMayWrite(state: TeamState, owner: string, writeScopes: string[]): void {
  const member = state.members.get(nameKey(owner));
  if (writeScopes.length > 0 && member && !mayWrite(member.profile)) {
    throw new Refusal('NOT_ALLOWED', `${owner} is read-only, and this task writes files. Choose another owner.`);
  }
}

export function cleanScopes(scopes: string[]): string[] {
  if (scopes.length > MAX_SCOPES || scopes.some(({ length }) => length > MAX_SCOPE_CHARS)) {
    throw new Refusal(
      'LIMIT',
      'A task has at most 256 write scopes, of 1,024 characters each. Name their folders instead.',
    );
  }
  const clean = scopes.map((scope) => {
    const path = posix.normalize(scope.trim().replaceAll('\\', '/')).replace(/(?<=.)\/(\*\*)?$/, '');
    if (isOutsideWorkspace(path)) {
      throw new Refusal('INVALID_ARGUMENT', `The write scope "${scope}" must be a relative path inside the workspace.`);
    }
    return path;
  });
  return [...new Set(clean)];
}

const contains = (outer: string, inner: string): boolean => outer === '.' || `${inner}/`.startsWith(`${outer}/`);

export function scopeWarnings(state: TeamState, task: Task): string[] {
  if (task.writeScopes.length === 0 || !state.openTasks.has(task)) return [];
  const rivals = state.startedTasks.has(task) ? state.openTasks : state.startedTasks;
  return [...rivals].flatMap((other) => {
    const shared = task.writeScopes.find((own) =>
      other.writeScopes.some((it) => contains(it, own) || contains(own, it)),
    );
    return other !== task && shared !== undefined ? [`${shared} overlaps the write scope of ${other.id}`] : [];
  });
}
