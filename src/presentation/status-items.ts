// The selected team's progress and spend, what waits for the user in any team, and Pause All.
import type { Team } from '../engine/team';
import { isRunningLow } from '../team/budget';
import { isBusy } from '../team/merging/state';
import { amountText } from '../team/model/spend';
import type { CommandId, Target } from './command-ids';
import { count, inWidget } from './plain';
import { retriesOf, waitingFor } from './questions';
import { budgetParts } from './spending';
import { progressOf } from './summaries';

export interface StatusItem {
  text: string;
  /** Also what a screen reader says. */
  tooltip: string;
  command: CommandId;
  target?: Target;
  isWarning?: boolean;
}

function progress(team: Team | undefined): StatusItem | undefined {
  if (!team || team.state.archived) return undefined;
  const { state, env } = team;
  const { completed, total } = progressOf(state);
  const { requests, cost } = state.budget.used;
  const working = [...state.roster, ...state.judges].filter(
    (member) => team.viewOf(member).status === 'working',
  ).length;
  const isRetrying = retriesOf(team).length > 0;
  const standing = state.pause ? 'paused' : working > 0 ? `${working} working` : isRetrying && 'waiting to retry';
  const spent = cost > 0 ? `~${amountText('cost', cost)}` : amountText('requests', requests);
  const details = [standing, `${completed} of ${count(total, 'task')} completed`, ...budgetParts(team)];
  return {
    text: `$(organization) ${[standing, total > 0 && `${completed}/${total} tasks`, spent].filter(Boolean).join(' · ')}`,
    tooltip: `${inWidget(state.name, 60)}: ${details.filter(Boolean).join(', ')}. Open the board.`,
    command: 'muster.showBoard',
    isWarning: isRunningLow(state, env.settings().budget),
  };
}

function needs(teams: Team[]): StatusItem | undefined {
  const questions = teams.flatMap(waitingFor);
  const [first] = questions;
  return (
    first && {
      text: `$(bell-dot) ${questions.length} ${questions.length === 1 ? 'needs' : 'need'} you`,
      tooltip: `${count(questions.length, 'thing')} waiting for you. ${inWidget(first.sentence, 200)}`,
      command: 'muster.showInbox',
      target: { team: first.target.team },
      isWarning: true,
    }
  );
}

function control(teams: Team[], selected: Team | undefined): StatusItem | undefined {
  const goesOn = ({ state }: Team): boolean => (!state.pause || state.pause.resumeAt !== undefined) && isBusy(state);
  if (teams.some((team) => !team.whyReadOnly && goesOn(team)))
    return { text: '$(debug-pause) Pause All', tooltip: 'Pause every team in this window', command: 'muster.pauseAll' };
  if (selected?.whyReadOnly || selected?.state.pause?.cause !== 'user') return undefined;
  const tooltip = `Resume ${inWidget(selected.state.name, 60)}`;
  return { text: '$(debug-start) Resume', tooltip, command: 'muster.resumeTeam', target: { team: selected.id } };
}

/** The items from left to right. An item with nothing to show is undefined. */
export function statusItems(all: Team[], selected: Team | undefined): (StatusItem | undefined)[] {
  const teams = [...new Set([selected ?? [], all].flat())];
  return [needs(teams), progress(selected), control(teams, selected)];
}
