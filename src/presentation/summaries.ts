// A team, its board and its mail as Markdown, for chat, the palette and exports.
import type { Team } from '../engine/team';
import { attemptsOf } from '../team/attempts/state';
import { scopeWarnings } from '../team/tasks/board';
import { ANYONE, MODEL_HOST } from '../team/model/names';
import { paragraphs } from '../team/model/text';
import { isReady, openBlockers, type Message, type Task, type TeamState } from '../team/model/state';
import { teamView, type MemberView } from '../team/model/views';
import { reviewStanding, taskReviewStanding } from '../team/review/standing';
import type { Stage } from '../view-messages/board';
import { attemptCells, verdictLines } from './attempts';
import { codeBlock, inMarkdown } from './plain';
import { remarksMarkdown, verdictText } from './results';
import { reviewMarkdown } from './reviews';
import { budgetParts, spendText } from './spending';

export const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => '---'), ...rows.map((row) => row.map((cell) => inMarkdown(cell, 500)))]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');

export function statusText({ status, activity, error }: MemberView): string {
  if (status === 'waiting') return `waiting for ${activity ?? 'its turn'}`;
  return status === 'failed' ? `failed: ${error ?? ''}` : (activity ?? status);
}

export function modelText({ model, host, thinking, thinkingApplied }: MemberView): string {
  const level = thinking && `thinking ${thinking}${thinkingApplied ? '' : ' (not applied)'}`;
  return [host !== MODEL_HOST && host, model, level].filter(Boolean).join(', ');
}

export const notAppliedText = ({ name, notApplied }: MemberView): string | undefined =>
  notApplied && `Not applied from the role of ${name}: ${notApplied.join('; ')}.`;

export function taskStanding(state: TeamState, task: Task): string {
  if (task.status !== 'pending') return task.status.replace('_', ' ');
  const blockers = openBlockers(state, task).map(({ id }) => id);
  return blockers.length > 0 ? `blocked by ${blockers.join(', ')}` : 'ready';
}

export function stageOf(state: TeamState, task: Task): Stage {
  if (task.status === 'pending') return isReady(state, task) ? 'ready' : 'blocked';
  return task.status === 'deleted' ? 'completed' : task.status;
}

export function progressOf({ tasks, deletedTasks, openTasks }: TeamState): { completed: number; total: number } {
  const total = tasks.size - deletedTasks;
  return { completed: total - openTasks.size, total };
}

export const ownerText = ({ owner }: Task): string =>
  owner === ANYONE ? 'first free teammate' : (owner ?? 'unassigned');

export const boardOf = (state: TeamState): Task[] =>
  [...state.tasks.values()].filter(({ status }) => status !== 'deleted');

export function statusMarkdown(team: Team): string {
  const { state } = team;
  const { completed, total } = progressOf(state);
  const rows = state.roster.map((member) => {
    const view = team.viewOf(member);
    return [view.name, statusText(view), view.task ?? '', modelText(view), spendText(member.spend)];
  });
  const [requests = '', ...more] = budgetParts(team);
  return paragraphs(
    `**${inMarkdown(state.name)}** is ${teamView(state).status}: ${completed} of ${total} tasks completed, ${requests} used${inMarkdown(more.map((part) => `, ${part}`).join(''))}.`,
    table(['Member', 'Status', 'Task', 'Model', 'Used in all'], rows),
    state.attempts &&
      table(
        ['Attempt', 'Runs on', 'Status', 'Used'],
        attemptsOf(state).map((attempt) => attemptCells(state, attempt)),
      ),
    ...verdictLines(state).map((line) => inMarkdown(line, 1000)),
    ...state.roster.map((member) => inMarkdown(notAppliedText(team.viewOf(member)) ?? '', 1000)),
    reviewMarkdown(reviewStanding(state)),
  );
}

export function tasksMarkdown(state: TeamState): string {
  const rows = boardOf(state).map((task) => [
    task.id,
    task.subject,
    ownerText(task),
    [taskStanding(state, task), verdictText(task)].filter(Boolean).join(', '),
  ]);
  return rows.length > 0 ? table(['Task', 'Subject', 'Owner', 'Status'], rows) : 'The board is empty.';
}

export function taskFacts(state: TeamState, task: Task): [name: string, value: string][] {
  const facts = {
    Status: taskStanding(state, task),
    Owner: ownerText(task),
    Cost: task.spend.requests > 0 ? spendText(task.spend) : '',
    'Depends on': task.blockedBy.join(', '),
    Writes: task.writeScopes.join(', '),
  };
  return Object.entries(facts).filter(([, value]) => value);
}

export function taskMarkdown(state: TeamState, task: Task): string {
  const { id, subject, description, result, verdict } = task;
  const facts = [...taskFacts(state, task), ...scopeWarnings(state, task).map((warning) => ['Warning', warning])];
  return paragraphs(
    `### ${id}: ${inMarkdown(subject)}`,
    facts.map((fact) => `- ${inMarkdown(fact.join(': '), 1000)}`).join('\n'),
    description && codeBlock(description),
    result ? `Result:\n\n${codeBlock(result)}` : undefined,
    verdict && inMarkdown(verdict.summary, 1000),
    remarksMarkdown(verdict),
    verdict?.output && codeBlock(verdict.output),
    reviewMarkdown(taskReviewStanding(state, id)),
  );
}

export const messageMarkdown = ({ from, to, subject, content, state, sentAt }: Message): string =>
  paragraphs(
    `**${inMarkdown(from)}** to **${inMarkdown(to)}**, ${new Date(sentAt).toLocaleString()}, ${state}${subject ? `: ${inMarkdown(subject)}` : ''}`,
    codeBlock(content),
  );
