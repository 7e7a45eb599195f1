import type { Team } from '../../engine/team';
import { runsOn } from '../../team/attempts/report';
import { attemptsOf, chosenAttempt, hasNoWinner } from '../../team/attempts/state';
import { canBeTaken } from '../../team/attempts/take';
import { colorIdOf } from '../../team/members/colors';
import { amountText } from '../../team/model/spend';
import type { Attempt, TeamState } from '../../team/model/state';
import { attemptStanding, attemptView, type AttemptView } from '../attempts';
import { remarkLines } from '../results';
import { spendText } from '../spending';
import { row, type Look, type Row } from './row';

export function attemptsRows(team: Team): Row[] {
  const children = attemptsOf(team.state).map((attempt) => attemptRow(team, attempt));
  if (children.length === 0) return [];
  const tooltip = [team.state.attempts?.choice?.reason];
  return [row(team, {}, { id: 'attempts', label: 'Attempts', description: standingOf(team.state), tooltip, children })];
}

function standingOf(state: TeamState): string {
  const chosen = chosenAttempt(state);
  if (chosen) return `${chosen.member.name} ${state.attempts?.isDiscarded ? 'was discarded' : 'is chosen'}`;
  if (state.attempts?.comparison) return 'a judge is comparing them';
  return hasNoWinner(state) ? 'none has passed' : 'under way';
}

function attemptRow(team: Team, attempt: Attempt): Row {
  const { state } = team;
  const view = attemptView(state, attempt);
  const { member, task, status, verdict, assessment, reason, hasChange, spend } = view;
  const icons: Record<AttemptView['status'], Look['icon']> = {
    working: ['play-circle', colorIdOf(state, member)],
    checking: ['beaker', colorIdOf(state, member)],
    passed: ['pass'],
    chosen: ['star-full', 'testing.iconPassed'],
    'not-chosen': ['pass'],
    dropped: ['error', 'testing.iconFailed'],
  };
  const cost = spend.cost > 0 ? amountText('cost', spend.cost) : amountText('requests', spend.requests);
  return row(
    team,
    { task },
    {
      id: `attempt/${task}`,
      label: member,
      description: [cost, attemptStanding(view), runsOn(attempt)].join(' · '),
      tooltip: [
        `${member} on ${runsOn(attempt)}: ${attemptStanding(view)}`,
        `Used: ${spendText(spend)}`,
        reason,
        assessment && `The judge: ${assessment}`,
        verdict && !reason?.includes(verdict.summary) && verdict.summary,
        ...remarkLines(verdict),
      ],
      icon: icons[status],
      context: `attempt${hasChange ? ' changes' : ''}${canBeTaken(state, attempt) ? ' takeable' : ''}`,
      onClick: hasChange ? 'muster.reviewChanges' : 'muster.openTask',
    },
  );
}
