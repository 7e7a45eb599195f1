// Decides whether the work caused a check to fail, by comparing with runs that do not include the work.
import type { CheckProblem } from '../../../team/merging/events';
import { someOf } from '../../../team/merging/remarks';
import { compareTestResults, type TestResults } from '../../../test-results';

export interface CheckRun {
  /** Absent if the check exited with 0. */
  failure?: CheckProblem;
  /** The end of what a check that passed has printed. */
  ending?: string;
  /** Absent if the output is in no known format. */
  results?: TestResults;
  /** The tracked files that the setup or the check has changed. */
  rewritten: string[];
  /** If this run repeated a failed one, the failure of that first run. */
  firstFailure?: CheckProblem;
}

export type Comparison = {
  /** Warnings about tests that ran without the work, but were not seen to run with it. */
  flags?: string[];
} & (
  | { kind: 'passed' }
  | { kind: 'broken'; newFailures: string[] }
  | { kind: 'old-failures'; oldFailures: string[] }
  /** The check fails without the work too, and there is no way to tell whether the work made it worse. */
  | { kind: 'unknown'; problem: CheckProblem }
);

/** How far a run got. */
function progressOf({ failure }: CheckRun): number {
  if (!failure) return 5;
  if (failure.step === 'setup') return 0;
  return failure.failingTests ? 4 : { missing: 1, timeout: 2, failed: 3 }[failure.cause];
}

/**
 * Combines several runs on the same files into their best result. A test counts as failed only if it failed in every
 * run that got furthest, and as passed if it passed in any. This keeps a temporary outage from excusing a failure.
 */
function bestOf(runs: CheckRun[]): CheckRun | undefined {
  const furthest = Math.max(...runs.map(progressOf));
  const best = runs.filter((run) => progressOf(run) === furthest);
  const latest = best.at(-1);
  if (!latest?.results) return latest;
  const results: TestResults = {
    ...latest.results,
    passed: new Set(runs.flatMap(({ results }) => [...(results?.passed ?? [])])),
    failed: new Set([...latest.results.failed].filter((name) => best.every((run) => run.results?.failed.has(name)))),
  };
  return { ...latest, results };
}

function removedText(did: 'passed' | 'failed', names: string[], count = names.length): string[] {
  if (count === 0) return [];
  const tests = count === 1 ? `1 test that ${did} before is` : `${count} tests that ${did} before are`;
  return [`${tests} removed or no longer run${names.length > 0 ? `: ${someOf(names)}` : '.'}`];
}

const NO_RESULTS: TestResults = {
  passed: new Set(),
  failed: new Set(),
  skipped: new Set(),
  isComplete: false,
  passedCount: 0,
};

/** Whether the check did not even start. The cause of that is often outside the files, and can come at any time. */
export const couldNotStart = ({ failure }: CheckRun): boolean =>
  failure?.step === 'setup' || failure?.cause === 'missing';

/** `before` are the runs without the work, oldest first. */
export function compareRuns(before: CheckRun[], now: CheckRun): Comparison {
  const [base, latest] = [bestOf(before), before.at(-1)];
  const tests = base?.results && compareTestResults(base.results, now.results ?? NO_RESULTS);
  const flags = tests && [
    ...removedText('passed', tests.missing, tests.missingCount),
    ...removedText('failed', tests.missingFailures),
  ];
  if (!now.failure) return { kind: 'passed', flags };
  if (couldNotStart(now) && latest?.failure && progressOf(latest) === progressOf(now)) {
    return { kind: 'unknown', problem: latest.failure };
  }

  const newFailures = tests?.newFailures ?? [];
  if (!base?.failure || progressOf(now) < progressOf(base)) return { kind: 'broken', newFailures };
  if (base.failure.failingTests && tests) {
    return newFailures.length > 0
      ? { kind: 'broken', newFailures }
      : { kind: 'old-failures', oldFailures: tests.oldFailures, flags };
  }
  // A runner that stops at its first failures reaches further tests only once those are fixed, so a newly failing test
  // may simply not have run before.
  const hasMendedNone = !!base.results?.failed.size && tests?.oldFailures.length === base.results.failed.size;
  const broken = newFailures.filter((name) => hasMendedNone || base.results?.passed.has(name));
  return broken.length > 0 ? { kind: 'broken', newFailures: broken } : { kind: 'unknown', problem: base.failure };
}
