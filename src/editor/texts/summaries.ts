// A team, its board and its mail as Markdown, for chat, the palette and exports.
import type { Team } from '../../engine/team';
import { ANYONE, MODEL_HOST } from '../../team/names';
import { openBlockers, type Message, type Task, type TeamState } from '../../team/state';
import { taskView, teamView, type MemberView } from '../../team/views';
import { codeBlock, inMarkdown } from './plain';
import { verdictText } from './results';
import { budgetParts, spendText } from './spending';

export const table = (header: string[], rows: string[][]): string =>
  [header, header.map(() => '---'), ...rows.map((row) => row.map((cell) => inMarkdown(cell, 500)))]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');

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

export const ownerText = ({ owner }: Task): string =>
  owner === ANYONE ? 'first free teammate' : (owner ?? 'unassigned');

export const boardOf = (state: TeamState): Task[] =>
  [...state.tasks.values()].filter(({ status }) => status !== 'deleted');

export function statusMarkdown(team: Team): string {
  const { state } = team;
  const tasks = boardOf(state).length;
  const rows = state.roster.map((member) => {
    const view = team.viewOf(member);
    return [view.name, statusText(view), view.task ?? '', modelText(view), spendText(member.spend)];
  });
  const [requests = '', ...more] = budgetParts(team);
  return paragraphs(
    `**${inMarkdown(state.name)}** is ${teamView(state).status}: ${tasks - state.openTasks.size} of ${tasks} tasks completed, ${requests} used${inMarkdown(more.map((part) => `, ${part}`).join(''))}.`,
    table(['Member', 'Status', 'Task', 'Model', 'Used in all'], rows),
    ...state.roster.map((member) => inMarkdown(notAppliedText(team.viewOf(member)) ?? '', 1000)),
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

export function taskMarkdown(state: TeamState, task: Task, heading = '#'): string {
  const { id, subject, description, result, revision, blockedBy, writeScopes, warnings, verdict } = taskView(
    state,
    task,
  );
  const facts = [
    `Status: ${taskStanding(state, task)} (revision ${revision})`,
    `Owner: ${ownerText(task)}`,
    task.spend.requests > 0 && `Used: ${spendText(task.spend)}`,
    blockedBy.length > 0 && `Depends on: ${blockedBy.join(', ')}`,
    writeScopes.length > 0 && `Writes: ${writeScopes.join(', ')}`,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return paragraphs(
    `${heading} ${id}: ${inMarkdown(subject)}`,
    facts.flatMap((fact) => (fact ? [`- ${inMarkdown(fact, 1000)}`] : [])).join('\n'),
    description && codeBlock(description),
    result && `Result:\n\n${codeBlock(result)}`,
    verdict && inMarkdown(verdict.summary, 1000),
    verdict?.output && codeBlock(verdict.output),
  );
}

export const messageMarkdown = ({ from, to, subject, content, state, sentAt }: Message): string =>
  paragraphs(
    `**${inMarkdown(from)}** to **${inMarkdown(to)}**, ${new Date(sentAt).toLocaleString()}, ${state}${subject ? `: ${inMarkdown(subject)}` : ''}`,
    codeBlock(content),
  );
