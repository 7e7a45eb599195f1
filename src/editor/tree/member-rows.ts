import type { Team } from '../../engine/team';
import type { Todo } from '../../team/events';
import { LEAD, MODEL_HOST } from '../../team/names';
import { isGone, isHosted, jobsOf, type Job, type Member } from '../../team/state';
import type { MemberStatus } from '../../team/views';
import { spendText } from '../texts/spending';
import { modelText, notAppliedText, statusText } from '../texts/summaries';
import { row, type Look, type Row } from './row';

const MAX_RESTING_SUBAGENTS = 20;

export const membersRow = (team: Team): Row =>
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
      description: [
        parent !== undefined && description,
        task,
        doing,
        unread > 0 && `${unread} unread`,
        view.notApplied && 'role partly applied',
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: [
        [name, role].filter(Boolean).join(', '),
        description,
        doing,
        modelText(view),
        notAppliedText(view),
        view.planning && 'In plan mode',
        isHosted(member) && `Used: ${spendText(member.spend)}`,
        view.result && `Last result: ${view.result}`,
      ],
      icon: isHosted(member) ? MEMBER_ICONS[status] : ['account'],
      context: `member ${kind} ${isGone(member) ? 'gone' : team.state.working.has(member) ? 'busy' : 'idle'}${view.host === MODEL_HOST ? ' session' : ''}${isHosted(member) ? ' hosted' : ''}`,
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
