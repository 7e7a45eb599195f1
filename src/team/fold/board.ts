import type { EventOf } from '../model/events';
import { noSpend } from '../model/spend';
import { isReady, taskOf, type Task, type TeamState } from '../model/state';

export function createTask(state: TeamState, { id, createdBy, fields }: EventOf<'task-created'>, by: string): void {
  const task: Task = {
    ...fields,
    id,
    createdBy,
    revision: 1,
    dependents: new Set(),
    merges: [],
    returns: 0,
    spend: noSpend(),
  };
  state.tasks.set(id, task);
  index(state, task);
  state.changes.push({ kind: 'task', id, by });
}

export function changeTask(state: TeamState, { id, fields }: EventOf<'task-changed'>, by: string): void {
  const task = taskOf(state, id);
  unindex(state, task);
  if (task.status === 'deleted') state.deletedTasks--;
  Object.assign(task, fields);
  task.revision++;
  index(state, task);
  for (const dependent of task.dependents) indexReadiness(state, dependent);
  if (task.status === 'deleted') state.deletedTasks++;
  state.changes.push({ kind: 'task', id, by });
}

function unindex(state: TeamState, task: Task): void {
  for (const id of task.blockedBy) taskOf(state, id).dependents.delete(task);
  if (task.owner !== null) state.readyTasks.get(task.owner)?.delete(task);
  state.openTasks.delete(task);
  state.startedTasks.delete(task);
  state.verifying.delete(task);
}

function index(state: TeamState, task: Task): void {
  if (task.status === 'deleted') return;
  for (const id of task.blockedBy) taskOf(state, id).dependents.add(task);
  if (task.status === 'completed') return;
  state.openTasks.add(task);
  if (task.status !== 'pending') state.startedTasks.add(task);
  if (task.status === 'verifying') state.verifying.add(task);
  indexReadiness(state, task);
}

function indexReadiness(state: TeamState, task: Task): void {
  if (task.owner === null) return;
  const ready = state.readyTasks.get(task.owner) ?? new Set();
  state.readyTasks.set(task.owner, ready);
  if (isReady(state, task)) ready.add(task);
  else ready.delete(task);
}
