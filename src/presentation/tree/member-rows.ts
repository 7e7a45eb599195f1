import type { Team } from '../../engine/team';
import { colorIdOf } from '../../team/members/colors';
import type { Todo } from '../../team/model/events';
import { LEAD, MODEL_HOST } from '../../team/model/names';
import { inboxOf, isGone, isHosted, jobsOf, type Job, type Member } from '../../team/model/state';
import { dayAndTimeText } from '../../team/model/time-text';
import { doingText, iconOf, shownView } from '../members';
import { retryText } from '../questions/retries';
import { sandboxCountText, sandboxStanding } from '../sandboxing';
import { spendText } from '../spending';
import { modelText, notAppliedText } from '../summaries';
import { row, type Row } from './row';

const MAX_RESTING_SUBAGENTS = 20;

const listed = ({ state }: Team): Member[] => [...state.roster, ...state.judges];

/** As in "1 failed, 3 working, 2 idle". */
function rosterText(team: Team): string {
  const statuses = listed(team)
    .filter(isHosted)
    .map((member) => shownView(team, member).status);
  return ['failed', 'waiting', 'working', 'starting', 'idle', 'stopped']
    .map((status) => `${statuses.filter((one) => one === status).length} ${status}`)
    .filter((part) => !part.startsWith('0'))
    .join(', ');
}

export const membersRow = (team: Team): Row =>
  row(
    team,
    {},
    {
      id: 'members',
      label: 'Members',
      description: [rosterText(team), sandboxCountText(team)].filter(Boolean).join(' · '),
      context: 'members',
      children: listed(team).map((member) => memberRow(team, member)),
    },
  );

function memberRow(team: Team, member: Member): Row {
  const view = team.viewOf(member);
  const { name, role, description, status, parent } = view;
  // Messages that the member is already answering do not count as unread.
  const unread = inboxOf(team.state, name).queued.size;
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
  const doing = doingText(team, member);
  const sandbox = sandboxStanding(team, member);
  return row(
    team,
    { member: name },
    {
      id: `member/${name}${hasChildren ? '/parent' : ''}`,
      label: name,
      description: [
        parent !== undefined && description,
        doing,
        member.fallback && !isGone(member) && `on ${view.model ?? ''}`,
        unread > 0 && `${unread} unread`,
        sandbox?.label,
        view.notApplied && 'role partly applied',
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: [
        [name, role].filter(Boolean).join(', '),
        description,
        doing,
        member.retry && retryText(member.retry),
        modelText(view),
        member.fallback &&
          `This model is a fallback for ${member.fallback.own}. Muster tries that model again from ${dayAndTimeText(member.fallback.returnAt)}`,
        notAppliedText(view),
        sandbox?.sentence,
        view.planning && 'In plan mode',
        isHosted(member) && `Used: ${spendText(member.spend)}`,
        view.result && `Last result: ${view.result}`,
      ],
      icon: [iconOf(team, member), status === 'failed' ? 'list.errorForeground' : colorIdOf(team.state, name)],
      context: `member ${kind} ${isGone(member) ? 'gone' : team.state.working.has(member) ? 'busy' : 'idle'}${view.host === MODEL_HOST ? ' session' : ''}${isHosted(member) ? ' hosted' : ''}`,
      onClick: isHosted(member) ? (team.whyReadOnly ? 'muster.openTranscript' : 'muster.openTerminal') : undefined,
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
