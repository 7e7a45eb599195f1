import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { Disposable } from '../../engine/emitter';
import type { Team } from '../../engine/team';
import { isAnyoneBusy } from '../../presentation/members';
import { count } from '../../presentation/plain';
import { waitingFor } from '../../presentation/questions';
import type { Row } from '../../presentation/tree/row';
import { teamRow } from '../../presentation/tree/team-row';
import { throttle } from './throttle';

/** The editor delays a tree's updates for as long as they arrive less than 200 ms apart. */
const REFRESH_MS = 250;
/** How often the members' elapsed times are updated. */
const TICK_MS = 2000;

function treeItemOf({ item: { label, folding, icon, context, ...rest } }: Row): vscode.TreeItem {
  const iconPath =
    icon && new vscode.ThemeIcon(icon[0], icon[1] === undefined ? undefined : new vscode.ThemeColor(icon[1]));
  return Object.assign(new vscode.TreeItem(label, vscode.TreeItemCollapsibleState[folding]), {
    ...rest,
    iconPath,
    contextValue: context,
  });
}

const idsOf = (rows: Row[]): string => rows.map(({ item }) => item.id).join('\n');

/**
 * Updates the rows in `shown` in place, and adds those that differ to `changed`. The editor cannot tell which row was
 * clicked while it is reloading that row, so as few rows as possible are reloaded.
 */
function reconcile(shown: Row[], latest: Row[], changed: Row[]): Row[] {
  const byId = new Map(shown.map((row) => [row.item.id, row]));
  return latest.map((next) => {
    const row = byId.get(next.item.id);
    if (!row) return next;
    const differs =
      JSON.stringify(row.item) !== JSON.stringify(next.item) || idsOf(row.children) !== idsOf(next.children);
    if (differs) changed.push(row);
    return Object.assign(row, next, { children: reconcile(row.children, next.children, differs ? [] : changed) });
  });
}

export function registerTeamTree(muster: Muster, subscriptions: Disposable[]): vscode.TreeView<Row> {
  const changes = new vscode.EventEmitter<Row[] | undefined>();
  let roots: Row[] = [];

  /** The selected team and every other that is not archived. Those that need the user come first. */
  function listed(): Team[] {
    const selected = muster.teams?.selected;
    const others = muster.teams?.all().filter((team) => team !== selected && !team.state.archived) ?? [];
    const isCalm = (team: Team): number => Number(waitingFor(team).length === 0);
    return (selected ? [selected, ...others] : others).sort((a, b) => isCalm(a) - isCalm(b));
  }
  const latestRows = (): Row[] => listed().map((team) => teamRow(team, team === muster.teams?.selected));

  const view = vscode.window.createTreeView<Row>('muster.team', {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: treeItemOf,
      async getChildren(parent) {
        if (parent) return parent.children;
        // With no folder or no storage there are no rows. The welcome view and the commands say why.
        await muster.open().catch(() => undefined);
        return (roots = latestRows());
      },
    },
  });

  const refresh: () => void = throttle(REFRESH_MS, () => {
    const waiting = listed().flatMap(waitingFor).length;
    view.badge = { value: waiting, tooltip: `${count(waiting, 'thing')} waiting for you` };
    if (!view.visible) return;
    const latest = latestRows();
    const changed: Row[] = [];
    if (idsOf(latest) !== idsOf(roots)) changes.fire(undefined);
    else roots = reconcile(roots, latest, changed);
    if (changed.length > 0) changes.fire(changed);
    if (listed().some(isAnyoneBusy)) tick();
  });
  const tick = throttle(TICK_MS, refresh);
  subscriptions.push(
    view,
    view.onDidChangeVisibility(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changes.fire(undefined)),
    muster.onDisplayChange(refresh),
  );
  return view;
}
