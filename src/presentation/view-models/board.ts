// A team, its members and its tasks as the board shows them.
import type { Team } from '../../engine/team';
import { isBack } from '../../team/merging/state';
import { isGone, isHosted, type Task, type TeamState } from '../../team/model/state';
import { teamView } from '../../team/model/views';
import type { BoardMember, BoardTeam, Card } from '../../view-messages/board';
import { doingText, iconOf, personOf } from '../members';
import { oneLine } from '../plain';
import { waitingFor } from '../questions';
import { isFlagged, verdictText } from '../results';
import { budgetParts } from '../spending';
import { progressOf, stageOf, taskStanding } from '../summaries';

export const boardTeam = (team: Team): BoardTeam => ({
  id: team.id,
  name: oneLine(team.state.name),
  status: teamView(team.state).status,
  isWritable: !team.whyReadOnly,
  ...progressOf(team.state),
  spend: budgetParts(team).join(' · '),
  needs: waitingFor(team).map(({ from, title }) => oneLine(from ? `${from} asks: ${title}` : title)),
});

export const boardMembers = (team: Team): BoardMember[] =>
  team.state.roster.map((member) => ({
    ...personOf(team.state, member.name),
    icon: iconOf(team, member),
    doing: oneLine(doingText(team, member), 200),
    takesTasks: isHosted(member) && !isGone(member),
  }));

function toneOf(task: Task): Card['tone'] {
  if (isBack(task)) return 'bad';
  if (task.status === 'completed' && isFlagged(task.verdict)) return 'doubtful';
  if (task.status !== 'completed' || !task.verdict || task.verdict.outcome === 'unchecked') return undefined;
  return task.verdict.outcome === 'passed' ? 'good' : 'doubtful';
}

export function cardOf(state: TeamState, task: Task): Card {
  const { id, revision, subject, owner, blockedBy } = task;
  const stage = stageOf(state, task);
  return {
    id,
    revision,
    subject: oneLine(subject, 200),
    stage,
    owner: owner === null ? undefined : personOf(state, owner),
    blockedBy,
    note: verdictText(task) ?? (stage === 'blocked' ? oneLine(taskStanding(state, task)) : undefined),
    tone: toneOf(task),
  };
}
