import type { Verdict } from '../team/merging/events';
import type { TeamState } from '../team/model/state';
import { count, oneLine } from './plain';

/**
 * Describes what an Apply did. `verdict` is the check's verdict on the chosen files, and is given only if they were a
 * part of the change.
 */
export function appliedText({ name, result }: TeamState, written: number, verdict?: Verdict): string {
  const change = `${verdict ? 'part of ' : ''}the change of "${oneLine(name)}"`;
  const what =
    written > 0
      ? `Applied ${change} to ${count(written, 'file')}.`
      : `Your files already contain ${change}, so no file was written.`;
  if (!verdict) return what;
  const summary = oneLine(verdict.summary, 300).replace(/\.?$/, '.');
  return `${what} ${summary} Still to apply or discard: ${count(result?.files ?? 0, 'file')}.`;
}
