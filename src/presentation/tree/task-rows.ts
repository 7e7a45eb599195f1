import type { Team } from '../../engine/team';
import { colorIdOf } from '../../team/members/colors';
import { isBack } from '../../team/merging/state';
import { isReady, type Task } from '../../team/model/state';
import { inBoardOrder, scopeWarnings } from '../../team/tasks/board';
import { BY_URGENCY } from '../../view-messages/board';
import { withClickToken } from '../click-token';
import { isFlagged, remarkLines, verdictText } from '../results';
import { spendText } from '../spending';
import { boardOf, ownerText, progressOf, stageOf, taskStanding } from '../summaries';
import { OUTCOME_ICONS } from './change-row';
import { row, type Look, type Row } from './row';

const MAX_TASK_ROWS = 500;

export function tasksRow(team: Team): Row {
  const { state } = team;
  const { completed, total } = progressOf(state);
  const rank = (task: Task): number => (isBack(task) ? -1 : BY_URGENCY.indexOf(stageOf(state, task)));
  const shown = inBoardOrder(total > MAX_TASK_ROWS ? state.openTasks : boardOf(state))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_TASK_ROWS);
  const rest: Look = { id: 'more', label: `Show all ${total} tasks`, icon: ['ellipsis'], onClick: 'muster.showBoard' };
  const children = [
    ...shown.map((task) => taskRow(team, task)),
    ...(shown.length < total ? [row(team, {}, rest)] : []),
  ];
  const description = total > 0 ? `${completed} of ${total} completed` : 'none';
  return row(team, {}, { id: 'tasks', label: 'Tasks', description, context: 'tasks', children });
}

function taskRow(team: Team, task: Task): Row {
  const { state } = team;
  const warnings = scopeWarnings(state, task);
  const standing = taskStanding(state, task);
  const isPassed = task.verdict?.outcome === 'passed' && !isFlagged(task.verdict);
  const icon = (): Look['icon'] => {
    if (task.status === 'completed' && isFlagged(task.verdict)) return ['warning', 'list.warningForeground'];
    if (task.status === 'completed') return OUTCOME_ICONS[task.verdict?.outcome ?? 'unchecked'];
    if (task.status === 'verifying') return ['beaker', colorIdOf(state, task.owner ?? '')];
    if (isBack(task)) return OUTCOME_ICONS.failed;
    if (task.status !== 'pending') return ['play-circle', colorIdOf(state, task.owner ?? '')];
    return [isReady(state, task) ? 'circle-large-outline' : 'lock'];
  };
  return row(team, withClickToken({ task: task.id }), {
    id: task.id,
    label: task.subject,
    description: [
      // A narrow sidebar cuts off the end, so any verdict other than a plain pass comes first.
      !isPassed && verdictText(task),
      task.id,
      ownerText(task),
      (task.status === 'pending' || task.status === 'verifying') && standing,
      isPassed && verdictText(task),
      warnings.length > 0 && 'scopes overlap',
    ]
      .filter(Boolean)
      .join(' · '),
    tooltip: [
      `${task.id}: ${task.subject}`,
      `${standing}, ${ownerText(task)}`,
      task.spend.requests > 0 && `Used: ${spendText(task.spend)}`,
      task.verdict?.summary,
      ...remarkLines(task.verdict),
      ...warnings,
      task.result ?? task.description,
    ],
    icon: icon(),
    context: `task ${task.status}${isBack(task) ? ` back-${task.verdict?.outcome ?? ''}` : ''}${(task.work ?? task.merges[0]) ? ' changes' : ''}`,
    onClick: 'muster.openTask',
  });
}
