// A row of the team tree. It is also the argument of its commands, so it carries their target.
import type { Team } from '../../engine/team';
import type { CommandId, Target } from '../command-ids';
import { oneLine, visible } from '../plain';

/** What a row shows, safe to display as it is. */
export interface Item extends Pick<Look, 'id' | 'label' | 'description' | 'icon' | 'context'> {
  tooltip?: string;
  command?: { title: string; command: CommandId; arguments: [Target] };
  folding: 'None' | 'Collapsed' | 'Expanded';
}

export interface Row extends Target {
  item: Item;
  children: Row[];
}

export interface Look {
  id: string;
  label: string;
  description?: string;
  tooltip?: (string | false | undefined)[];
  icon?: [name: string, color?: string];
  /** The `when` clauses in package.json match on this to choose the row's actions. */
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
  const item: Item = {
    id: `${team.id}/${id}`,
    label: oneLine(label),
    description: description && oneLine(description),
    tooltip: tooltip && visible(tooltip.filter(Boolean).join('\n').slice(0, TOOLTIP_CHARS)),
    icon,
    context: context && `${context}${team.whyReadOnly ? '' : ' writable'}`,
    command: onClick && { title: label, command: onClick, arguments: [target] },
    folding: children ? (collapsed ? 'Collapsed' : 'Expanded') : 'None',
  };
  return { ...target, item, children: children ?? [] };
}
