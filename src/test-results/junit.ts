// JUnit XML, from a report's file or printed among other output.
import { Parser } from 'htmlparser2';
import { countOf, nameOf, type Reader, type Test, type TestRun } from './test-run';

/** `undefined` for text that is not such a report. */
export function readJunitReport(xml: string): TestRun | undefined {
  const tests: Test[] = [];
  const suites: { name?: string; start: number; failedCount: number }[] = [];
  const run = { tests, isComplete: true, suitesSeen: 0 };
  let current: Test | undefined;

  function onopentag(
    tag: string,
    { name, classname, failures, errors, message }: Partial<Record<string, string>>,
  ): void {
    if (tag === 'testsuite' || tag === 'testsuites') {
      // The outermost element is named for the run, and may hold a time.
      const failedCount = Number(failures ?? 0) + Number(errors ?? 0);
      suites.push({ name: tag === 'testsuite' ? name : undefined, start: tests.length, failedCount });
      run.suitesSeen++;
    } else if (tag === 'testcase') {
      const groups = new Set([...suites.map((suite) => suite.name), classname]);
      groups.delete(name);
      current = { name: nameOf(...groups, name), outcome: 'passed' };
      tests.push(current);
    } else if (current && (tag === 'failure' || tag === 'error')) {
      current.outcome = 'failed';
      // Pytest then runs no test at all.
      if (message === 'collection failure') run.isComplete = false;
    } else if (current?.outcome === 'passed' && tag === 'skipped') {
      current.outcome = 'skipped';
    }
  }

  function onclosetag(tag: string): void {
    if (tag === 'testcase') current = undefined;
    const suite = tag === 'testsuite' || tag === 'testsuites' ? suites.pop() : undefined;
    if (suite && countOf(tests.slice(suite.start), 'failed') < suite.failedCount) run.isComplete = false;
  }

  // Do not call `end` on the parser. It would close the open elements, and hide that a report was truncated.
  new Parser({ onopentag, onclosetag }, { xmlMode: true }).write(xml);
  if (run.suitesSeen === 0) return undefined;
  return { tests, isComplete: run.isComplete && suites.length === 0, passedCount: countOf(tests, 'passed') };
}

export const readPrintedJunit: Reader = (lines) => {
  const start = lines.findIndex((line) => /^(<\?xml [^>]*>)?<testsuites?[ >]/.test(line));
  const end = lines.findLastIndex((line) => /<\/testsuites?>$/.test(line));
  const run = start < 0 ? undefined : readJunitReport(lines.slice(start, end < start ? undefined : end + 1).join('\n'));
  return run ? [run] : [];
};
