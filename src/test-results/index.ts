// Which tests passed and failed, read from what a check printed and the reports that it wrote.
// This brings in an XML parser. What loads at activation imports only `./results`.
import { stripVTControlCharacters } from 'node:util';
import { readCargo } from './cargo';
import { readGo } from './go';
import { readJest } from './jest';
import { readJunitReport, readPrintedJunit } from './junit';
import { readNodeSpec } from './node-spec';
import { readEachScript } from './package-scripts';
import { readPytest } from './pytest';
import { resultsOf, type TestResults } from './results';
import { readTap } from './tap';
import type { Test, TestRun } from './test-run';
import { readUnittest } from './unittest';
import { readVitest } from './vitest';

export { compareTestResults, type TestResults } from './results';

const READERS = [readTap, readNodeSpec, readJest, readVitest, readPytest, readUnittest, readGo, readCargo];
/** Lines are cut to this length, which no test name exceeds, so that a very long line is still quick to match. */
const MAX_LINE_CHARS = 2000;

function runsIn(lines: string[]): TestRun[] {
  const shortened = lines.map((line) => line.slice(0, MAX_LINE_CHARS));
  return [...READERS.flatMap((read) => read(shortened)), ...readPrintedJunit(lines)];
}

/** A runner names a test's file and suites in one way in its output, and in another in its report. */
const withoutGroups = ({ name, outcome }: Test): string => `${outcome} ${name.split(/ > |::/).at(-1) ?? ''}`;

/** Removes from the printed runs the tests that the reports also list, so that none is listed or counted twice. */
function withReports(printed: TestRun[], reports: TestRun[]): TestResults {
  const reported = new Map<string, number>();
  for (const key of reports.flatMap(({ tests }) => tests.map(withoutGroups)))
    reported.set(key, (reported.get(key) ?? 0) + 1);
  function isReported(test: Test): boolean {
    const left = reported.get(withoutGroups(test)) ?? 0;
    reported.set(withoutGroups(test), left - 1);
    return left > 0;
  }
  const rest = printed.map((run) => ({ ...run, tests: run.tests.filter((test) => !isReported(test)) }));
  const counts = [printed, reports].map((runs) => runs.reduce((sum, { passedCount = 0 }) => sum + passedCount, 0));
  return { ...resultsOf([...reports, ...rest]), passedCount: Math.max(...counts) };
}

/** `undefined` if neither holds a known format. */
export function readTestResults(output: string, junitReports: readonly string[]): TestResults | undefined {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.trimEnd());
  const printed = readEachScript(lines, runsIn);
  const reports = junitReports.flatMap((xml) => readJunitReport(xml) ?? []);
  if (reports.length > 0) return withReports(printed, reports);
  return printed.length > 0 ? resultsOf(printed) : undefined;
}
