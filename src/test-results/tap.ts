// The Test Anything Protocol, as node:test, tape and Bats print it.
import { flatten, namesAllFailures, type ResultLine } from './nested-tests';
import { countOf, nameOf, splitBefore, type Reader, type TestRun } from './test-run';

const VERSION = /^TAP version \d+$/;
const PLAN = /^1\.\.(\d+)(?: #.*)?$/;
const RESULT = /^( *)(not )?ok(?= \d| -|$)(?: \d+)?(?: -)?(.*)$/;
/** A `#` that is not escaped begins a directive, or a note such as the time taken. */
const NOTE = /(?<!\\)#\s*(?:(skip|todo)|time=).*/i;

/** A plan comes before its results or after them. In the second case, what follows it is other output. */
function upToPlan(lines: string[]): string[] {
  const isPlanLast = lines.findIndex((line) => PLAN.test(line)) > lines.findIndex((line) => RESULT.test(line));
  return isPlanLast
    ? lines.slice(
        0,
        lines.findLastIndex((line) => PLAN.test(line)),
      )
    : lines;
}

function resultsIn(lines: string[]): ResultLine[] {
  const results: ResultLine[] = [];
  // Tape names a test in a comment, and gives a result for each of its assertions. Other comments are only output.
  const hasHeadings = lines.some((line) => /^# pass {2}\d+$/.test(line));
  let heading: string | undefined;
  let endOfDetails: string | undefined;
  for (const [at, line] of upToPlan(lines).entries()) {
    const last = results.at(-1);
    const [, indent, not, text = ''] = RESULT.exec(line) ?? [];
    if (endOfDetails !== undefined) {
      if (line === endOfDetails) endOfDetails = undefined;
      else if (last && /^ *failureType: '(?!subtestsFailed)/.test(line)) last.hasOwnError = true;
    } else if (/^ +---$/.test(line) && RESULT.test(lines[at - 1] ?? '')) {
      endOfDetails = line.replace('---', '...');
    } else if (indent !== undefined) {
      const title = text
        .replace(NOTE, '')
        .replace(/\\([\\#])/g, '$1')
        .trim();
      const outcome = NOTE.exec(text)?.[1] ? 'skipped' : not ? 'failed' : 'passed';
      results.push({ name: nameOf(heading, title || 'a test without a name'), outcome, indent: indent.length });
    } else if (hasHeadings && line.startsWith('# ')) {
      heading = line.slice(2);
    }
  }
  return results;
}

function readRun(lines: string[]): TestRun {
  const results = resultsIn(lines);
  const tests = flatten(results);
  const plans = lines.flatMap((line) => PLAN.exec(line)?.slice(1).map(Number) ?? []);
  const isComplete =
    plans.length > 0 &&
    plans.reduce((sum, planned) => sum + planned) === results.filter(({ indent }) => indent === 0).length &&
    !lines.some((line) => /^ *Bail out!/.test(line)) &&
    namesAllFailures(results, lines, '#');
  return { tests, isComplete, passedCount: countOf(tests, 'passed') };
}

export const readTap: Reader = (lines) => {
  const runs = splitBefore(lines, VERSION);
  // The version is optional.
  return (runs.length === 0 && lines.some((line) => PLAN.test(line)) ? [lines] : runs).map(readRun);
};
