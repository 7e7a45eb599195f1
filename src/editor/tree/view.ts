import * as vscode from 'vscode';
import type { Team } from '../../engine/team';
import type { Desk } from '../desk';
import { count } from '../texts/plain';
import { promptsOf } from '../texts/prompts';
import { throttle } from '../throttle';
import { teamRow, type Row } from './rows';

const REFRESH_MS = 100;

export function registerTeamTree(desk: Desk): vscode.TreeView<Row> {
  const changes = new vscode.EventEmitter<void>();

  /** The selected team, then every other that is not archived. */
  function listed(): Team[] {
    const selected = desk.teams?.selected;
    const others = desk.teams?.all().filter((team) => team !== selected && !team.state.archived) ?? [];
    return selected ? [selected, ...others] : others;
  }

  const view = vscode.window.createTreeView<Row>('muster.team', {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: ({ item }) => item,
      async getChildren(parent) {
        if (parent) return parent.children?.();
        // With no folder or no storage there are no rows. The welcome view and the commands say why.
        const teams = await desk.open().catch(() => undefined);
        return listed().map((team) => teamRow(team, team === teams?.selected));
      },
    },
  });

  const refresh = throttle(REFRESH_MS, () => {
    const waiting = listed()
      .flatMap(promptsOf)
      .filter(({ key }) => key !== 'paused-user').length;
    view.badge = { value: waiting, tooltip: `${count(waiting, 'thing')} waiting for you` };
    changes.fire();
  });
  desk.context.subscriptions.push(
    view,
    desk.onChange(refresh),
    desk.onProgress(({ text }) => {
      if (text === undefined) refresh();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('muster.budget')) refresh();
    }),
  );
  return view;
}
