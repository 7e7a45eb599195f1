// The bar at the bottom of the result: the check's status for the chosen files, and the buttons that act on them.
import type { VNode } from 'preact';
import type { ShownCheck, ShownResult } from '../../src/view-messages/result';
import type { PageTeam } from '../../src/view-messages/team-page';
import { Button } from '../toolkit';
import { ToneMark } from './evidence';
import { post, running } from './post';
import type { Selection } from './selection';

type Verdict = Pick<ShownCheck, 'label' | 'tone'>;

/** Verdicts on the whole change are never shown for a selection of its files. */
function verdictsOn({ change, check, review, cautions }: ShownResult, selection: Selection): Verdict[] {
  if (change?.isApplied) return [{ label: 'Applied to your files', tone: 'good' }];
  const warned: Verdict[] = cautions.length > 0 ? [{ label: 'See the warnings', tone: 'doubtful' }] : [];
  if (!selection.isPart) return [check ?? [], review ?? [], warned].flat();
  if (!selection.check) return [{ label: 'This selection is not checked' }];
  return [{ ...selection.check, label: `This selection: ${selection.check.label}` }, ...warned];
}

interface Props {
  team: PageTeam;
  result: ShownResult;
  selection: Selection;
  onApply: () => void;
  onWrite: () => void;
}

export function ApplyBar({ team: { id: team, isWritable }, result, selection, onApply, onWrite }: Props): VNode {
  const { change } = result;
  const { files, total, isPart } = selection;
  const hasPart = isPart && files.length > 0;
  const applyText = `Apply ${isPart ? `${files.length} of ` : ''}${total} ${total === 1 ? 'File' : 'Files'}`;
  // The buttons are on the left, because notifications cover the right end. Apply stays in place so that a double click
  // cannot hit Undo.
  return (
    <div class="apply-bar" tabIndex={-1}>
      <div class="buttons">
        {change && (
          <Button disabled={files.length === 0} title="Ctrl+Enter" onClick={onApply}>
            {total > 0 ? applyText : 'Apply'}
          </Button>
        )}
        {change && (
          <Button
            appearance="secondary"
            onClick={running('reviewChanges', { team, files: hasPart ? files : undefined })}
          >
            Review Changes
          </Button>
        )}
        {change?.canBeUndone && (
          <Button appearance="secondary" onClick={running('undoApply', { team })}>
            Undo Apply
          </Button>
        )}
        {isWritable &&
          (hasPart ? (
            <Button appearance="secondary" onClick={() => post({ type: 'check-files', team, files })}>
              Check Selection
            </Button>
          ) : (
            <Button appearance="secondary" onClick={onWrite}>
              Write to the Lead
            </Button>
          ))}
      </div>
      <div class="verdicts" role="status">
        {verdictsOn(result, selection).map(({ label, tone }) => (
          <span class="verdict">
            <ToneMark tone={tone} />
            <span class="sentence-case">{label}</span>
          </span>
        ))}
      </div>
    </div>
  );
}
