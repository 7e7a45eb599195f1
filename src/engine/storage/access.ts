// The reasons why this process may be unable to change a team, and the message for each.
import type { Damage, Newer } from '../../journal/endings';
import type { Owner } from '../../journal/lines';
import { Refusal } from '../../team/model/refusal';
import type { TeamState } from '../../team/model/state';

export type Restriction =
  | { kind: 'archived' }
  | { kind: 'elsewhere'; owner?: Owner }
  /** Nobody runs it, and this process has only read it. A window claims such a team at once. */
  | { kind: 'unclaimed' }
  /** A write or a sync failed, or the journal could not be opened. */
  | { kind: 'failed'; cause: string; internal?: true }
  | Damage
  | Newer;

function explainOwner(owner: Owner | undefined): string {
  if (!owner || owner.runner === 'window')
    return 'Another window is running this team. Use that window, or run "Muster: Take Over" here.';
  const where = owner.runner === 'background' ? 'in the background' : 'under the muster command';
  return `This team is running ${where}, as process ${owner.pid}. To control it from here, run "Muster: Take Over" or "muster resume".`;
}

export function explain(restriction: Restriction): string {
  switch (restriction.kind) {
    case 'archived':
      return 'This team is archived and can only be read. Start a new team for more work.';
    case 'elsewhere':
      return explainOwner(restriction.owner);
    case 'unclaimed':
      return 'No process is running this team. Run "muster resume" to continue it.';
    case 'failed':
      if (restriction.internal)
        return `The team has stopped. Everything that Muster had confirmed is saved. ${restriction.cause}`;
      return (
        `The team's journal could not be written or opened (${restriction.cause}), so the team has stopped. ` +
        'Everything that Muster had confirmed is saved. Free disk space or fix the cause, then run "Muster: Reopen Team".'
      );
    case 'damaged':
      return (
        `The team's journal is damaged at line ${restriction.line} of ${restriction.file}: ${restriction.cause}. ` +
        'The team is open read-only. Run "Muster: Repair Team" to continue with a copy of everything before that line.'
      );
    case 'newer':
      return `A newer Muster stored this team (format ${restriction.format} in ${restriction.file}). Update Muster to open it.`;
  }
}

export const refusalFor = (restriction: Restriction): Refusal =>
  restriction.kind === 'failed'
    ? new Refusal('STORAGE', explain(restriction), restriction.internal)
    : new Refusal('READ_ONLY', explain(restriction));

export function checkWritable({ whyReadOnly }: { whyReadOnly: Restriction | undefined }): void {
  if (whyReadOnly) throw refusalFor(whyReadOnly);
}

/** Whether something is wrong with the journal, which the user must hear of even if none of it could be read. */
export const isFault = (restriction: Restriction | undefined): boolean =>
  restriction?.kind === 'failed' || restriction?.kind === 'damaged' || restriction?.kind === 'newer';

export function checkRepairable(restriction: Restriction | undefined, { name, roster }: TeamState): void {
  if (restriction?.kind !== 'damaged') {
    throw new Refusal('NOT_ALLOWED', `The journal of "${name}" is not damaged, so there is nothing to repair.`);
  }
  if (roster.length === 0) {
    throw new Refusal(
      'NOT_ALLOWED',
      `No intact record comes before the damage in ${restriction.file}. Restore that file from a backup, or delete the team.`,
    );
  }
}
