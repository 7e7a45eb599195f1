import * as z from 'zod';
import { prepareCompletion } from '../../engine/task-completion';
import { findAddress } from '../../team/members/find-member';
import { createTask, findTask } from '../../team/tasks/board';
import type { Decision } from '../../team/model/change';
import { taskStatus } from '../../team/model/events';
import { excerpt, words } from '../../team/model/text';
import { ANYONE, nameKey } from '../../team/model/names';
import { isReady, taskOf, type Task } from '../../team/model/state';
import { TASK_ACTIONS, updateTask } from '../../team/tasks/task-updates';
import { taskView } from '../../team/model/views';
import { taskResult } from '../brief-results';
import { hearNews } from '../receipts';
import { cursor, defineTool, type Reader, type Tool } from '../tool';

const blockedBy = z.array(words).optional().describe('Ids of tasks that must be completed first.');
const writeScopes = z.array(words).optional().describe('The files or folders it is expected to change.');
const files = z.array(words).optional().describe('Arrive with it, already read: "src/a.py" or "src/a.py:10-80".');
const taskId = words.describe('Such as "task-1".');

const newTask = z.object({
  subject: words.describe('One line.'),
  description: z.string().optional().describe('What its owner needs beyond the goal.'),
  blocked_by: blockedBy,
  write_scopes: writeScopes,
  files,
  owner: words.optional().describe('A member, or "anyone" for the first free teammate.'),
  check: z.boolean().optional().describe('False merges it unchecked, as for tests that come before their code.'),
});

const teammatesTask = {
  ...newTask.pick({ subject: true, description: true, blocked_by: true }).shape,
  owner: words.optional().describe('Your own name. Leave out for the lead to decide.'),
};

const update = z.object({
  task_id: taskId,
  expected_revision: z.int().describe('The revision you last saw. Every change adds 1.'),
  action: z.enum(TASK_ACTIONS).describe('What to do.'),
  result: z.string().optional().describe('For complete: what changed and how you checked it, in a few lines.'),
  end_turn: z.boolean().optional().describe('For complete: true ends your turn too, and saves a request.'),
  subject: words.optional().describe('For edit.'),
  description: z.string().optional().describe('For edit.'),
  write_scopes: z.array(words).optional().describe('For edit.'),
  files: z.array(words).optional().describe('For edit.'),
  blocked_by: z.array(words).optional().describe('For set_dependencies.'),
  owner: words.optional().describe('For reassign, which only the lead may.'),
});

function updateFor({ isLead, inSession }: Reader): z.ZodRawShape {
  if (isLead) return update.omit({ end_turn: true }).shape;
  const own = update
    .omit({ owner: true, files: true })
    .extend({ action: z.enum(TASK_ACTIONS).exclude(['reassign']).describe('What to do.') });
  return inSession ? own.shape : own.omit({ end_turn: true }).shape;
}

const SUBJECT_LENGTH = 80;

const assignTask = defineTool({
  name: 'assign_task',
  description:
    'Puts a task on the board for one member. It starts by itself once it is unblocked and the member is free.',
  audience: 'lead',
  effect: 'changes-team',
  input: {
    member_name: words.describe('The name of the member who is to do it.'),
    task_description: words.describe('What to do. Its first line is the subject.'),
    blocked_by: blockedBy,
  },
  run:
    ({ member_name: owner, task_description: description, blocked_by }, call) =>
    (change) => {
      const subject = excerpt(description.trim().split('\n', 1).join(''), SUBJECT_LENGTH);
      const task = createTask(change, { subject, description, owner, blockedBy: blocked_by });
      return taskResult(call, taskView(change.state, task));
    },
});

const taskCreate = defineTool({
  name: 'team_task_create',
  description:
    'Puts a new task on the board. Ids count up from task-1. With an owner it starts by itself once unblocked.',
  audience: 'board',
  effect: 'changes-team',
  inChat: { startsNoTurn: z.object({ owner: z.null().optional() }) },
  input: newTask.shape,
  inputFor: ({ isLead }) => (isLead ? newTask.shape : teammatesTask),
  run:
    ({ blocked_by, write_scopes, ...fields }, call) =>
    (change) => {
      const task = createTask(change, { ...fields, blockedBy: blocked_by, writeScopes: write_scopes });
      return taskResult(call, taskView(change.state, task));
    },
});

const taskGet = defineTool({
  name: 'team_task_get',
  description: 'One task, with its current revision and result.',
  audience: 'board',
  effect: 'reads-team',
  input: { task_id: taskId },
  run:
    ({ task_id }) =>
    ({ state }) => ({ task: taskView(state, findTask(state, task_id)) }),
});

const taskList = defineTool({
  name: 'team_task_list',
  description: 'The tasks on the board, oldest first.',
  audience: 'board',
  effect: 'reads-team',
  input: {
    status: taskStatus.optional().describe('Without it, all but the deleted.'),
    owner: words.optional().describe('A member, or "anyone".'),
    ready: z.boolean().optional().describe('Pending, with every blocker completed.'),
    limit: z.int().min(1).max(100).optional().describe('50 by default.'),
    cursor: cursor.optional(),
  },
  run:
    ({ status, owner: written, ready, limit = 50, cursor }, call) =>
    (change) => {
      const { state } = change;
      const owner = written && (nameKey(written) === ANYONE ? ANYONE : findAddress(state, written));
      const fits = (task: Task): boolean =>
        (status ? task.status === status : task.status !== 'deleted') &&
        (owner === undefined || task.owner === owner) &&
        (ready === undefined || isReady(state, task) === ready);

      const tasks = [];
      for (let number = Math.max(1, Number(cursor ?? 1)); number <= state.tasks.size; number++) {
        const task = taskOf(state, `task-${number}`);
        if (!fits(task)) continue;
        if (tasks.length === limit) return { tasks, nextCursor: String(number) };
        tasks.push(taskView(state, task));
      }
      if ([status, owner, ready, cursor].every((filter) => filter === undefined)) hearNews(change, call);
      return { tasks };
    },
});

const taskUpdate = defineTool({
  name: 'team_task_update',
  description: 'Changes a task. Complete yours with a result, release one that you cannot do, or claim a ready one.',
  audience: 'board',
  effect: 'changes-team',
  input: update.shape,
  inputFor: updateFor,
  async run({ task_id: id, expected_revision: revision, blocked_by, write_scopes, ...fields }, call) {
    const { team, caller } = call;
    const wanted = { ...fields, blockedBy: blocked_by, writeScopes: write_scopes };
    const decide: Decision<Task> =
      fields.action === 'complete'
        ? await prepareCompletion(team, caller, { id, revision, result: fields.result })
        : (change) => updateTask(change, id, revision, wanted);
    return (change) => {
      const task = decide(change);
      const view = taskView(change.state, task);
      // Whoever claims a task may not have seen it.
      return fields.action === 'claim' ? { task: view } : taskResult(call, view);
    };
  },
});

export const boardTools: Tool[] = [assignTask, taskCreate, taskGet, taskList, taskUpdate];
