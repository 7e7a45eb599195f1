import type { Application, AppliedPart, Merge } from './events';

/** The team's one change: all that has been merged, from `base` to `tip`. */
export interface TeamResult {
  /** The user's own commit when the snapshot was taken. */
  head?: string;
  /** The branch that they were on, or `HEAD`. */
  branch?: string;
  /** What the user's folder is known to hold: the snapshot, or what was last applied. */
  base: string;
  tip: string;
  /** Since the snapshot, applied or not. */
  merges: Merge[];
  /** By commit, the merges on earlier snapshots. An open diff, a button or a branch may still name one. */
  former: Map<string, FormerMerge>;
  /** The bases that contain only chosen files of the change, by commit. They are not among the commits of `merges`. */
  parts: Map<string, AppliedPart>;
  /** What Create Branch has made. */
  branches: { name: string; tip: string }[];
  /** How many files differ between `base` and `tip`. */
  files: number;
  /** The team has been idle since the snapshot, so the user may have edited their files. */
  isOutdated: boolean;
  wasDiscarded?: boolean;
  applying?: Application;
  /** What undoes the last Apply. Its `write` is that of the Apply. */
  undo?: Application;
  /**
   * The user's HEAD at their last Undo since the snapshot. The Undo also reversed any of the team's work that they had
   * committed by then.
   */
  undoneAt?: string;
}

export interface FormerMerge {
  task: string;
  /** The commit that holds the same work on the current snapshot, unless that was applied or had a conflict. */
  now?: string;
  /** Some of its files may be in the user's folder. */
  wasPartlyApplied?: boolean;
}

/** The commit that replaced `commit` when the result was replayed on newer snapshots, or else `commit` itself. */
export const currentFormOf = ({ former }: TeamResult, commit: string): string => former.get(commit)?.now ?? commit;

/** Whether the result holds nothing that it did not when its tip was `seen`. */
export const isSameChange = (result: TeamResult, seen: string): boolean =>
  seen === result.tip || currentFormOf(result, seen) === result.tip;

export const isPartlyApplied = ({ base, parts }: TeamResult): boolean => parts.has(base);

export const lastWhollyApplied = ({ base, parts }: TeamResult): string => parts.get(base)?.after ?? base;

/** The merges that are not in the user's folder yet, or not with all their files. */
export function unapplied(result: TeamResult): Merge[] {
  const applied = lastWhollyApplied(result);
  return result.merges.slice(result.merges.findIndex(({ to }) => to === applied) + 1);
}

/** Whether the change holds the merge that made `commit`, and none of it can be in the user's folder. */
export const isUntaken = (result: TeamResult, commit: string): boolean =>
  !isPartlyApplied(result) &&
  !result.former.get(commit)?.wasPartlyApplied &&
  unapplied(result).some(({ to }) => to === currentFormOf(result, commit));
