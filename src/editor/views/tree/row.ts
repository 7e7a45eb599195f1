// A row of the team tree. It is also the argument of its commands, so it carries their target.
import * as vscode from 'vscode';
import type { Team } from '../../../engine/team';
import type { CommandId, Target } from '../../../presentation/command-ids';
import { oneLine, visible } from '../../../presentation/plain';

export interface Row extends Target {
  item: vscode.TreeItem;
  children: Row[];
}

export interface Look {
  id: string;
  label: string;
  description?: string;
  tooltip?: (string | false | undefined)[];
  icon?: [name: string, color?: string];
  /** Names the row's actions in the manifest. */
  context?: string;
  onClick?: CommandId;
  children?: Row[];
  collapsed?: boolean;
}

const TOOLTIP_CHARS = 2000;

export function row(
  team: Team,
  about: Target,
  { id, label, description, tooltip, icon, context, onClick, children, collapsed }: Look,
): Row {
  const target = { ...about, team: team.id };
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(oneLine(label), children ? (collapsed ? Collapsed : Expanded) : None);
  item.id = `${team.id}/${id}`;
  item.description = description && oneLine(description);
  item.tooltip = tooltip && visible(tooltip.filter(Boolean).join('\n').slice(0, TOOLTIP_CHARS));
  item.iconPath =
    icon && new vscode.ThemeIcon(icon[0], icon[1] === undefined ? undefined : new vscode.ThemeColor(icon[1]));
  item.contextValue = context && `${context}${team.whyReadOnly ? '' : ' writable'}`;
  item.command = onClick && { title: label, command: onClick, arguments: [target] };
  return { ...target, item, children: children ?? [] };
}
