import * as vscode from 'vscode';
import type { Muster } from '../../app';
import { statusItems, type StatusItem } from '../../presentation/status-items';
import { throttle } from './throttle';

const REFRESH_MS = 250;

export function registerStatusBar(muster: Muster): vscode.Disposable {
  const items = Object.entries({ needs: 'Waiting for You', progress: 'Progress', control: 'Pause All' }).map(
    ([id, name], index) => {
      const item = vscode.window.createStatusBarItem(`muster.${id}`, vscode.StatusBarAlignment.Left, -index / 100);
      return Object.assign(item, { name: `Muster: ${name}` });
    },
  );
  const shown: (string | undefined)[] = [];

  const refresh = throttle(REFRESH_MS, () => {
    const looks = statusItems(muster.teams?.all() ?? [], muster.teams?.selected);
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

function show(item: vscode.StatusBarItem, { text, tooltip, command, target = {}, isWarning }: StatusItem): void {
  item.text = text;
  item.tooltip = tooltip;
  item.accessibilityInformation = { label: tooltip, role: 'button' };
  item.command = { title: tooltip, command, arguments: [target] };
  item.backgroundColor = isWarning ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  item.show();
}
