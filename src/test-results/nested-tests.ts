// TAP and node:test's spec reporter indent the tests of a suite, and print the suite's own result after them.
import { posix, win32 } from 'node:path';
import { countOf, nameOf, type Test } from './test-run';

export interface ResultLine extends Test {
  indent: number;
  /** A suite that has failed in a hook or in its own code, whatever its tests did. */
  hasOwnError?: boolean;
}

/** Node 20 names a file that cannot be loaded by its whole path, which differs from one checkout to the next. */
const withoutFolder = (name: string): string =>
  (posix.isAbsolute(name) || win32.isAbsolute(name)) && /\.[cm]?[jt]sx?$/.test(name) ? win32.basename(name) : name;

/** Gives each test under its full name. A suite is among them only for a failure that none of its tests explains. */
export function flatten(results: ResultLine[]): Test[] {
  const open: { indent: number; tests: Test[] }[] = [];
  for (const { name, outcome, indent, hasOwnError } of results) {
    const inner = open.splice(open.findLastIndex((other) => other.indent <= indent) + 1).flatMap(({ tests }) => tests);
    const tests = inner.map((test) => ({ ...test, name: nameOf(name, test.name) }));
    const isExplained = !hasOwnError && inner.some((test) => test.outcome === 'failed');
    if (inner.length === 0 || (outcome === 'failed' && !isExplained))
      tests.push({ name: withoutFolder(name), outcome });
    open.push({ indent, tests });
  }
  return open.flatMap(({ tests }) => tests);
}

/** Whether `results` hold each failure that the summary counts, in lines such as "# fail 2" that begin with `mark`. */
export function namesAllFailures(results: Test[], lines: string[], mark: string): boolean {
  const summary = new RegExp(`^${mark} (?:fail|cancelled) +(\\d+)$`);
  return countOf(results, 'failed') >= lines.reduce((sum, line) => sum + Number(summary.exec(line)?.[1] ?? 0), 0);
}
