import type { Team } from '../../engine/team';
import type { Verdict } from '../../team/merging/events';
import { count } from '../plain';
import { checkStanding, placeText, remarkLines } from '../results';
import { reviewRows } from './review-rows';
import { row, type Look, type Row } from './row';

export const OUTCOME_ICONS: Record<Verdict['outcome'], Look['icon']> = {
  passed: ['pass-filled', 'testing.iconPassed'],
  flaky: ['pass-filled', 'list.warningForeground'],
  unchecked: ['pass'],
  accepted: ['pass', 'list.warningForeground'],
  failed: ['error', 'testing.iconFailed'],
  conflict: ['error', 'testing.iconFailed'],
};

/** The rows for the team's change. There are none until there is something to show. */
export function changeRows(team: Team): Row[] {
  const { state } = team;
  const { result, finalCheck, isolation } = state;
  const checkLines = [finalCheck.verdict?.summary, ...remarkLines(finalCheck.verdict)];
  const common = {
    id: 'change',
    description: checkStanding(state),
    tooltip: [placeText(state), ...checkLines],
  };
  if (isolation === 'shared')
    return [row(team, {}, { ...common, label: 'Works in your folder', icon: ['folder-opened'] })];
  if (!result || (result.files === 0 && !result.undo)) return [];
  const look: Look =
    result.files > 0
      ? {
          ...common,
          label: `${count(result.files, 'file')} changed`,
          icon: ['diff-multiple', 'charts.blue'],
          context: `change unapplied${result.undo ? ' undoable' : ''}`,
        }
      : {
          ...common,
          label: 'Applied to your workspace',
          icon: ['check-all'],
          context: 'change undoable',
          tooltip: checkLines,
        };
  return [row(team, { change: result.tip }, { ...look, onClick: 'muster.reviewChanges' }), ...reviewRows(team)];
}
