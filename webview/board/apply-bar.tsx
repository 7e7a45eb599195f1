// The foot of the result: where the chosen files stand with the check, and what the user can do with them.
import type { VNode } from 'preact';
import type { ShownResult } from '../../src/view-messages/result';
import type { PageTeam } from '../../src/view-messages/team-page';
import { Button } from '../toolkit';
import { ToneMark } from './evidence';
import { pathsOf } from './files';
import { running } from './post';

function chosenOf({ change }: ShownResult, leftOut: string[]): { chosen: string[]; total: number } {
  const [all, out] = [change && !change.isApplied ? pathsOf(change) : [], new Set(leftOut)];
  return { chosen: all.length > 1 ? all.filter((path) => !out.has(path)) : all, total: all.length };
}

/** Applies the chosen files. There is none while nothing is chosen. */
export function applying(team: string, result: ShownResult, leftOut: string[]): (() => void) | undefined {
  const { chosen, total } = chosenOf(result, leftOut);
  if (chosen.length === 0) return undefined;
  return running('applyChanges', {
    team,
    change: result.change?.tip,
    files: chosen.length < total ? chosen : undefined,
  });
}

interface Props {
  team: PageTeam;
  result: ShownResult;
  leftOut: string[];
  onWrite: () => void;
}

export function ApplyBar({ team, result, leftOut, onWrite }: Props): VNode {
  const { change, check, review, cautions } = result;
  const { chosen, total } = chosenOf(result, leftOut);
  const apply = applying(team.id, result, leftOut);
  const isPart = chosen.length < total;
  const verdicts: Pick<NonNullable<typeof check>, 'label' | 'tone'>[] = change?.isApplied
    ? [{ label: 'Applied to your files', tone: 'good' }]
    : isPart
      ? [{ label: 'This selection is not checked' }]
      : [
          check ?? [],
          review ?? [],
          cautions.length > 0 ? { label: 'see the warnings', tone: 'doubtful' as const } : [],
        ].flat();
  return (
    <div class="apply-bar">
      <div class="verdicts" role="status">
        {verdicts.map(({ label, tone }) => (
          <span class="verdict">
            <ToneMark tone={tone} />
            <span class="sentence-case">{label}</span>
          </span>
        ))}
      </div>
      <div class="buttons">
        {team.isWritable && (
          <Button appearance="secondary" onClick={onWrite}>
            Write to the Lead
          </Button>
        )}
        {change && (
          <Button appearance="secondary" onClick={running('reviewChanges', { team: team.id })}>
            Review Changes
          </Button>
        )}
        {change?.canBeUndone && (
          <Button appearance="secondary" onClick={running('undoApply', { team: team.id })}>
            Undo Apply
          </Button>
        )}
        {total > 0 && (
          <Button disabled={!apply} title="Ctrl+Enter" onClick={() => apply?.()}>
            {`Apply ${isPart ? `${chosen.length} of ` : ''}${total} ${total === 1 ? 'File' : 'Files'}`}
          </Button>
        )}
      </div>
    </div>
  );
}
