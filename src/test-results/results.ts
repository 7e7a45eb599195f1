// The results of a whole check, and how they differ from those of another.
import { SEPARATOR, type Outcome, type TestRun } from './test-run';

export interface TestResults {
  /** Empty or partial where a runner only counts these. */
  passed: ReadonlySet<string>;
  failed: ReadonlySet<string>;
  skipped: ReadonlySet<string>;
  /** Every runner came to its end, and every failure that it counted has a name. */
  isComplete: boolean;
  /** Includes passing tests that were counted but not named. `undefined` if no runner reports a count. */
  passedCount: number | undefined;
  /** Files whose passing tests were only counted this time. */
  countedFiles?: ReadonlySet<string>;
}

export interface Comparison {
  newFailures: string[];
  oldFailures: string[];
  /** Tests that passed on the base, and were not seen to pass or fail now. */
  missing: string[];
  /** A lower bound on the missing tests, including those that a runner counts without naming. */
  missingCount: number;
  /** Tests that failed on the base and no longer fail, although nothing shows that they pass. */
  missingFailures: string[];
}

/** The second test of one name is "name (no. 2)". */
const titleOf = (name: string): string => name.replace(/ \(no\. \d+\)$/, '');

export function resultsOf(runs: TestRun[]): TestResults {
  const names: Record<Outcome, Set<string>> = { passed: new Set(), failed: new Set(), skipped: new Set() };
  const seen = new Map<string, number>();
  for (const { name, outcome } of runs.flatMap(({ tests }) => tests)) {
    const number = (seen.get(name) ?? 0) + 1;
    seen.set(name, number);
    names[outcome].add(number > 1 ? `${name} (no. ${number})` : name);
  }
  const counts = runs.flatMap(({ passedCount }) => passedCount ?? []);
  return {
    ...names,
    isComplete: runs.every(({ isComplete }) => isComplete),
    passedCount: counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined,
    countedFiles: new Set(runs.flatMap(({ countedFiles = [] }) => countedFiles)),
  };
}

type Namesakes = Record<Outcome, string[]>;
const noNamesakes = (): Namesakes => ({ passed: [], failed: [], skipped: [] });
const sizeOf = ({ passed, failed, skipped }: Namesakes): number => passed.length + failed.length + skipped.length;

function byTitle(results: TestResults): Map<string, Namesakes> {
  const titles = new Map<string, Namesakes>();
  for (const outcome of ['passed', 'failed', 'skipped'] as const) {
    for (const name of results[outcome]) {
      const namesakes = titles.get(titleOf(name)) ?? noNamesakes();
      namesakes[outcome].push(name);
      titles.set(titleOf(name), namesakes);
    }
  }
  return titles;
}

/** The file and the suites that a test is in. */
const groupsOf = (name: string): string[] =>
  name.split(SEPARATOR).map((_, depth, parts) => parts.slice(0, depth).join(SEPARATOR));

export function compareTestResults(base: TestResults, now: TestResults): Comparison {
  const [before, after] = [byTitle(base), byTitle(now)];
  const isNew = new Set(
    [...after].flatMap(([title, is]) => {
      const was = before.get(title) ?? noNamesakes();
      // Tests of one name are told apart by their order. Once one is added or removed, they can only be counted.
      return sizeOf(was) === sizeOf(is)
        ? is.failed.filter((name) => !base.failed.has(name))
        : is.failed.slice(was.failed.length);
    }),
  );
  // Go names only the package if it passes, and names its tests if it fails. A test that gains subtests is renamed in
  // the same way. So a name counts as seen if a test under it was seen.
  const groupsSeen = new Set([...now.passed, ...now.failed].flatMap(groupsOf));
  const missing = [...before].flatMap(([title, was]) => {
    const is = after.get(title) ?? noNamesakes();
    if (groupsSeen.has(title) || groupsOf(title).some((group) => now.countedFiles?.has(group))) return [];
    const isSeen = (name: string): boolean => now.passed.has(name) || now.failed.has(name);
    if (sizeOf(was) === sizeOf(is)) return was.passed.filter((name) => !isSeen(name));
    return was.passed.slice(is.passed.length + is.failed.filter((name) => isNew.has(name)).length);
  });
  const fewerPassed = (base.passedCount ?? 0) - (now.passedCount ?? 0);
  // A fixed test may get another name or none, as when a file that could not be loaded now loads. In that case the
  // number of passing tests goes up.
  const mayBeMended = now.passedCount === undefined || fewerPassed < isNew.size;
  const missingFailures = [...base.failed].filter(
    (name) => now.skipped.has(name) || !(mayBeMended || after.has(titleOf(name))),
  );
  return {
    missingFailures,
    newFailures: [...isNew],
    oldFailures: [...now.failed].filter((name) => !isNew.has(name)),
    missing,
    missingCount: Math.max(missing.length, fewerPassed - isNew.size),
  };
}
