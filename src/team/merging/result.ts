import type { Merge } from './events';
import type { Application } from './result-events';

/** The team's one change: all that has been merged, from `base` to `tip`. */
export interface TeamResult {
  /** The user's own commit when the snapshot was taken. */
  head?: string;
  /** What the user's folder is known to hold: the snapshot, or what was last applied. */
  base: string;
  tip: string;
  /** Since the snapshot, applied or not. */
  merges: Merge[];
  /** How many files differ between `base` and `tip`. */
  files: number;
  /** The team has been at rest since the snapshot, so the user may have gone on. */
  isOutdated: boolean;
  wasDiscarded?: boolean;
  applying?: Application;
  /** What undoes the last Apply. */
  undo?: Application;
}

/** The merges that are not in the user's folder yet. */
export const unapplied = ({ base, merges }: TeamResult): Merge[] =>
  merges.slice(merges.findIndex(({ to }) => to === base) + 1);
