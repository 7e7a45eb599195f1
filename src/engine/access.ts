// What this window may do with a team, and what to say when that is not enough.
import type { Damage, Newer } from '../journal/endings';
import { Refusal } from '../team/refusal';

export type Restriction =
  | { kind: 'archived' }
  | { kind: 'elsewhere' }
  /** A write or a sync failed, or the journal could not be opened. */
  | { kind: 'failed'; cause: string }
  | Damage
  | Newer;

export function explain(restriction: Restriction): string {
  switch (restriction.kind) {
    case 'archived':
      return 'This team is archived and can only be read. Start a new team for more work.';
    case 'elsewhere':
      return 'Another window is running this team. Use that window, or run "Muster: Take Over" here.';
    case 'failed':
      return (
        `The team's journal could not be written or opened (${restriction.cause}), so the team has stopped. ` +
        'All that was confirmed is safe. Free disk space or fix the cause, then run "Muster: Reopen Team".'
      );
    case 'damaged':
      return (
        `The team's journal is damaged at line ${restriction.line} of ${restriction.file}: ${restriction.cause}. ` +
        'It is open read-only. "Muster: Repair Team" continues on a copy of all that comes before that line.'
      );
    case 'newer':
      return `A newer Muster stored this team (format ${restriction.format} in ${restriction.file}). Update Muster to open it.`;
  }
}

export const refusalFor = (restriction: Restriction): Refusal =>
  new Refusal(restriction.kind === 'failed' ? 'STORAGE' : 'READ_ONLY', explain(restriction));
