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
import { hearNews } from '../receipts';
import { cursor, defineTool, type Tool } from '../tool';

const blockedBy = z.array(words).optional().describe('Ids of tasks that must be completed first.');
const writeScopes = z.array(words).optional().describe('The files or folders it will change.');

const SUBJECT_LENGTH = 80;

const assignTask = defineTool({
  name: 'assign_task',
  description:
    'Puts a task on the board for one member. It starts by itself once it is unblocked and the member is free.',
  audience: 'lead',
  effect: 'changes-team',
  input: {
    member_name: words.describe('The name of the member who is to do it.'),
    task_description: words,
    blocked_by: blockedBy,
  },
  run:
    ({ member_name: owner, task_description: description, blocked_by }) =>
    (change) => {
      const subject = excerpt(description.trim().split('\n', 1).join(''), SUBJECT_LENGTH);
      return {
        task: taskView(change.state, createTask(change, { subject, description, owner, blockedBy: blocked_by })),
      };
    },
});

const taskCreate = defineTool({
  name: 'team_task_create',
  description:
    'Puts a new task on the board. Ids count up from task-1. With an owner it starts by itself once unblocked.',
  audience: 'board',
  effect: 'changes-team',
  inChat: { startsNoTurn: z.object({ owner: z.null().optional() }) },
  input: {
    subject: words,
    description: z.string().optional().describe('All that its owner needs to know, and how to tell that it is done.'),
    blocked_by: blockedBy,
    write_scopes: writeScopes,
    owner: words.optional().describe('A member, or "anyone" for the first free teammate. Only the lead names others.'),
    check: z
      .boolean()
      .optional()
      .describe('Lead only: false merges it unchecked, as for tests that come before their code.'),
  },
  run:
    ({ blocked_by, write_scopes, ...fields }) =>
    (change) => {
      const task = createTask(change, { ...fields, blockedBy: blocked_by, writeScopes: write_scopes });
      return { task: taskView(change.state, task) };
    },
});

const taskGet = defineTool({
  name: 'team_task_get',
  description: 'One task, with its current revision and result.',
  audience: 'board',
  effect: 'reads-team',
  input: { task_id: words },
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
    status: taskStatus.optional(),
    owner: words.optional(),
    ready: z.boolean().optional().describe('Pending, with every blocker completed.'),
    limit: z.int().min(1).max(100).optional(),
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
  description:
    'Changes a task: claim a ready one; complete yours, with a result; release one you cannot do; edit; ' +
    'set_dependencies; reassign to owner (lead only); reopen; delete.',
  audience: 'board',
  effect: 'changes-team',
  input: {
    task_id: words,
    expected_revision: z.int().describe('The revision you last saw. Every change adds 1.'),
    action: z.enum(TASK_ACTIONS),
    result: z
      .string()
      .optional()
      .describe('For complete: what changed, how you checked it, what the next task must know.'),
    end_turn: z.boolean().optional().describe('For complete: nothing is left to do.'),
    subject: words.optional(),
    description: z.string().optional(),
    write_scopes: z.array(words).optional(),
    blocked_by: z.array(words).optional(),
    owner: words.optional(),
  },
  async run({ task_id: id, expected_revision: revision, blocked_by, write_scopes, ...fields }, { team, caller }) {
    const update = { ...fields, blockedBy: blocked_by, writeScopes: write_scopes };
    const decide: Decision<Task> =
      fields.action === 'complete'
        ? await prepareCompletion(team, caller, { id, revision, result: fields.result })
        : (change) => updateTask(change, id, revision, update);
    return (change) => ({ task: taskView(change.state, decide(change)) });
  },
});

export const boardTools: Tool[] = [assignTask, taskCreate, taskGet, taskList, taskUpdate];
