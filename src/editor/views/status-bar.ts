// The selected team's progress and spend, what waits for the user in any team, and Pause All.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { pausable } from '../../app/user-actions/teams';
import type { Team } from '../../engine/team';
import type { CommandId, Target } from '../../presentation/command-ids';
import { count, inWidget } from '../../presentation/plain';
import { waitingFor } from '../../presentation/questions';
import { budgetParts } from '../../presentation/spending';
import { progressOf } from '../../presentation/summaries';
import { isRunningLow } from '../../team/budget';
import { isBusy } from '../../team/merging/state';
import { amountText } from '../../team/model/spend';
import { throttle } from './throttle';

const REFRESH_MS = 250;

interface Look {
  text: string;
  /** Also what a screen reader says. */
  tooltip: string;
  command: CommandId;
  target?: Target;
  isWarning?: boolean;
}

function progress(team: Team | undefined): Look | undefined {
  if (!team || team.state.archived) return undefined;
  const { state, env } = team;
  const { completed, total } = progressOf(state);
  const { requests, cost } = state.budget.used;
  const working = state.roster.filter((member) => team.viewOf(member).status === 'working').length;
  const standing = state.pause ? 'paused' : working > 0 && `${working} working`;
  const spent = cost > 0 ? `~${amountText('cost', cost)}` : amountText('requests', requests);
  const details = [standing, `${completed} of ${count(total, 'task')} completed`, ...budgetParts(team)];
  return {
    text: `$(organization) ${[standing, total > 0 && `${completed}/${total} tasks`, spent].filter(Boolean).join(' · ')}`,
    tooltip: `${inWidget(state.name, 60)}: ${details.filter(Boolean).join(', ')}. Open the board.`,
    command: 'muster.showBoard',
    isWarning: isRunningLow(state, env.settings().budget),
  };
}

function needs(teams: Team[]): Look | undefined {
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

function control(teams: Team[], selected: Team | undefined): Look | undefined {
  if (pausable(teams).some(({ state }) => isBusy(state)))
    return { text: '$(debug-pause) Pause All', tooltip: 'Pause every team in this window', command: 'muster.pauseAll' };
  if (selected?.whyReadOnly || selected?.state.pause?.cause !== 'user') return undefined;
  const tooltip = `Resume ${inWidget(selected.state.name, 60)}`;
  return { text: '$(debug-start) Resume', tooltip, command: 'muster.resumeTeam', target: { team: selected.id } };
}

export function registerStatusBar(muster: Muster): vscode.Disposable {
  const items = Object.entries({ needs: 'Waiting for You', progress: 'Progress', control: 'Pause All' }).map(
    ([id, name], index) => {
      const item = vscode.window.createStatusBarItem(`muster.${id}`, vscode.StatusBarAlignment.Left, -index / 100);
      return Object.assign(item, { name: `Muster: ${name}` });
    },
  );
  const shown: (string | undefined)[] = [];

  const refresh = throttle(REFRESH_MS, () => {
    const selected = muster.teams?.selected;
    const teams = [...new Set([selected ?? [], muster.teams?.all() ?? []].flat())];
    const looks = [needs(teams), progress(selected), control(teams, selected)];
    for (const [index, item] of items.entries()) {
      const look = looks[index];
      if (JSON.stringify(look) === shown[index]) continue;
      shown[index] = JSON.stringify(look);
      if (look) show(item, look);
      else item.hide();
    }
  });
  return vscode.Disposable.from(...items, muster.onDisplayChange(refresh));
}

function show(item: vscode.StatusBarItem, { text, tooltip, command, target = {}, isWarning }: Look): void {
  item.text = text;
  item.tooltip = tooltip;
  item.accessibilityInformation = { label: tooltip, role: 'button' };
  item.command = { title: tooltip, command, arguments: [target] };
  item.backgroundColor = isWarning ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  item.show();
}
