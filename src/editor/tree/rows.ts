// What the team tree shows. A row is also the argument of its commands, so it carries their target.
import * as vscode from 'vscode';
import type { Team } from '../../engine/team';
import { scopeWarnings } from '../../team/board';
import type { Todo } from '../../team/events';
import { LEAD } from '../../team/names';
import { isGone, isHosted, isReady, jobsOf, type Goal, type Job, type Member, type Task } from '../../team/state';
import { teamView, type MemberStatus } from '../../team/views';
import type { CommandId, Target } from '../commands/ids';
import { oneLine, visible } from '../texts/plain';
import { promptsOf, type Prompt } from '../texts/prompts';
import { boardOf, modelText, ownerText, spendText, statusText, taskStanding } from '../texts/summaries';

export interface Row extends Target {
  item: vscode.TreeItem;
  children: Row[];
}

interface Look {
  id: string;
  label: string;
  description?: string;
  tooltip?: (string | false | undefined)[];
  icon?: [name: string, color?: string];
  /** Names the row's actions in the manifest. */
  context?: string;
  onClick?: CommandId;
  children?: Row[];
  collapsed?: boolean;
}

const MAX_TASK_ROWS = 500;
const MAX_RESTING_SUBAGENTS = 20;
const TOOLTIP_CHARS = 2000;

function row(
  team: Team,
  about: Target,
  { id, label, description, tooltip, icon, context, onClick, children, collapsed }: Look,
): Row {
  const target = { ...about, team: team.id };
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(oneLine(label), children ? (collapsed ? Collapsed : Expanded) : None);
  item.id = `${team.id}/${id}`;
  item.description = description && oneLine(description);
  item.tooltip = tooltip && visible(tooltip.filter(Boolean).join('\n').slice(0, TOOLTIP_CHARS));
  item.iconPath =
    icon && new vscode.ThemeIcon(icon[0], icon[1] === undefined ? undefined : new vscode.ThemeColor(icon[1]));
  item.contextValue = context && `${context}${team.barrier ? '' : ' writable'}`;
  item.command = onClick && { title: label, command: onClick, arguments: [target] };
  return { ...target, item, children: children ?? [] };
}

export function teamRow(team: Team, isSelected: boolean): Row {
  const { state } = team;
  const { status } = teamView(state);
  const children = [
    ...promptsOf(team).map((prompt) => promptRow(team, prompt)),
    ...state.goals.map((goal, index) => goalRow(team, goal, index + 1)),
    ...(state.roster.length > 0 ? [membersRow(team), tasksRow(team), spendRow(team)] : []),
  ];
  return row(
    team,
    {},
    {
      // The editor remembers by id whether a row is open, and selecting a team should open it.
      id: isSelected ? 'selected' : 'team',
      label: state.name,
      description: status === 'active' ? undefined : status,
      tooltip: [state.name, state.description],
      icon: status === 'archived' ? ['archive'] : ['organization', isSelected ? 'focusBorder' : undefined],
      context: `team ${status}${isSelected ? ' selected' : ''}`,
      children,
      collapsed: !isSelected && promptsOf(team).length === 0,
    },
  );
}

const spendRow = (team: Team): Row =>
  row(
    team,
    {},
    {
      id: 'spend',
      label: spendText(team),
      tooltip: [
        'Used for this goal. Each request may be billed.',
        'A turn of an agent CLI counts as one, however many it makes.',
      ],
      icon: ['dashboard'],
    },
  );

const promptRow = (team: Team, prompt: Prompt): Row =>
  row(team, prompt.target, {
    id: `prompt/${prompt.key}`,
    label: prompt.from ? `${prompt.from} asks` : prompt.title,
    description: prompt.from && prompt.title,
    tooltip: [prompt.sentence, prompt.quote],
    icon: [prompt.icon, 'list.warningForeground'],
    context: `need ${prompt.kind}`,
    onClick:
      prompt.kind === 'approval'
        ? 'muster.reviewRequest'
        : prompt.kind === 'dialog'
          ? 'muster.openTerminal'
          : undefined,
  });

const goalRow = (team: Team, { text, report }: Goal, goal: number): Row =>
  row(
    team,
    { goal },
    {
      id: `goal/${goal}`,
      label: text,
      description: report === undefined ? 'goal' : 'report',
      tooltip: [text],
      ...(report === undefined
        ? { icon: ['target'] }
        : { icon: ['book'], context: 'report', onClick: 'muster.openReport' }),
    },
  );

const membersRow = (team: Team): Row =>
  row(
    team,
    {},
    {
      id: 'members',
      label: 'Members',
      description: String(team.state.roster.length),
      context: 'members',
      children: team.state.roster.map((member) => memberRow(team, member)),
    },
  );

const MEMBER_ICONS: Record<MemberStatus, Look['icon']> = {
  starting: ['loading~spin'],
  working: ['sync~spin', 'charts.blue'],
  waiting: ['watch', 'list.warningForeground'],
  idle: ['circle-large-outline'],
  failed: ['error', 'list.errorForeground'],
  stopped: ['circle-slash', 'disabledForeground'],
};

function memberRow(team: Team, member: Member): Row {
  const view = team.viewOf(member);
  const { name, role, description, status, task, unread, parent } = view;
  const commands = jobsOf(team.state, name).filter(({ subagent }) => subagent === undefined);
  const children = [
    ...member.todos.map((todo, index) => todoRow(team, todo, `${name}/${index}`)),
    ...commands.map((job) => jobRow(team, job)),
    ...member.subagents
      .filter((subagent, index, all) => index >= all.length - MAX_RESTING_SUBAGENTS || team.state.working.has(subagent))
      .map((subagent) => memberRow(team, subagent)),
  ];
  const hasChildren = children.length > 0;
  const kind = parent !== undefined ? 'subagent' : name === LEAD ? 'lead' : 'teammate';
  const doing = isHosted(member) ? statusText(view) : 'led from outside';
  return row(
    team,
    { member: name },
    {
      id: `member/${name}${hasChildren ? '/parent' : ''}`,
      label: name,
      description: [parent !== undefined && description, task, doing, unread > 0 && `${unread} unread`]
        .filter(Boolean)
        .join(' · '),
      tooltip: [
        [name, role].filter(Boolean).join(', '),
        description,
        doing,
        modelText(view),
        view.result && `Last result: ${view.result}`,
      ],
      icon: isHosted(member) ? MEMBER_ICONS[status] : ['account'],
      context: `member ${kind} ${isGone(member) ? 'gone' : team.state.working.has(member) ? 'busy' : 'idle'}${isHosted(member) ? ' hosted' : ''}`,
      onClick: isHosted(member) ? 'muster.openTerminal' : undefined,
      children: hasChildren ? children : undefined,
    },
  );
}

const TODO_ICONS: Record<Todo['status'], string> = {
  pending: 'circle-small',
  in_progress: 'arrow-small-right',
  completed: 'check',
};

const todoRow = (team: Team, { content, status }: Todo, id: string): Row =>
  row(
    team,
    {},
    { id: `todo/${id}`, label: content, tooltip: [content, status.replace('_', ' ')], icon: [TODO_ICONS[status]] },
  );

const jobRow = (team: Team, { id, description }: Job): Row =>
  row(
    team,
    { job: id },
    {
      id,
      label: description,
      description: `${id} · running`,
      tooltip: [description],
      icon: ['terminal'],
      context: 'job',
    },
  );

function tasksRow(team: Team): Row {
  const { state } = team;
  const total = state.tasks.size - state.deletedTasks;
  const shown = (total > MAX_TASK_ROWS ? [...state.openTasks] : boardOf(state)).slice(0, MAX_TASK_ROWS);
  const rest: Look = { id: 'more', label: `Show all ${total} tasks`, icon: ['ellipsis'], onClick: 'muster.showTasks' };
  const children = [
    ...shown.map((task) => taskRow(team, task)),
    ...(shown.length < total ? [row(team, {}, rest)] : []),
  ];
  const description = total > 0 ? `${total - state.openTasks.size} of ${total} completed` : 'none';
  return row(team, {}, { id: 'tasks', label: 'Tasks', description, context: 'tasks', children });
}

function taskRow(team: Team, task: Task): Row {
  const { state } = team;
  const warnings = scopeWarnings(state, task);
  const standing = taskStanding(state, task);
  const icon = (): Look['icon'] => {
    if (task.status === 'completed') return ['pass-filled', 'testing.iconPassed'];
    if (task.status !== 'pending') return ['play-circle', 'charts.blue'];
    return [isReady(state, task) ? 'circle-large-outline' : 'lock'];
  };
  return row(
    team,
    { task: task.id },
    {
      id: task.id,
      label: task.subject,
      description: [
        task.id,
        ownerText(task),
        task.status === 'pending' && standing,
        warnings.length > 0 && 'scopes overlap',
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: [
        `${task.id}: ${task.subject}`,
        `${standing}, ${ownerText(task)}`,
        ...warnings,
        task.result ?? task.description,
      ],
      icon: icon(),
      context: `task ${task.status}`,
      onClick: 'muster.openTask',
    },
  );
}
