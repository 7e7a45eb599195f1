// The spec reporter of node:test, which is its default from Node 23 on.
import { flatten, namesAllFailures, type ResultLine } from './nested-tests';
import { countOf, splitAfter, type Reader } from './test-run';

const END = /^ℹ duration_ms /;
const RESULT = /^( *)([✔✖﹣⚠]) (.+?)(?: \([\d.]+ms\)( # .*)?)?$/;
/** Mocha prints the same mark, but whole milliseconds. */
const TIMED_RESULT = /^ *[✔✖] .* \(\d+\.\d+ms\)$/;
const RECAP = '✖ failing tests:';

/** After its summary, a run repeats each failure that has an error of its own, below a line that gives its place. */
const isRepeated = (lines: string[], at: number): boolean => lines[at - 1]?.startsWith('test at ') ?? false;

function resultsIn(lines: string[], repeated: Set<string>): ResultLine[] {
  return lines.flatMap((line, at) => {
    const [, indent = '', mark, name, note] = RESULT.exec(line) ?? [];
    if (name === undefined || line === RECAP || isRepeated(lines, at)) return [];
    const outcome = note || mark === '﹣' || mark === '⚠' ? 'skipped' : mark === '✔' ? 'passed' : 'failed';
    return { name, outcome, indent: indent.length, hasOwnError: repeated.has(line.trimStart()) };
  });
}

export const readNodeSpec: Reader = (all) => {
  const repeated = new Set(all.filter((_, at) => isRepeated(all, at)));
  return splitAfter(all, END).flatMap((lines) => {
    const hasEnded = END.test(lines.at(-1) ?? '');
    if (!hasEnded && !lines.some((line, at) => TIMED_RESULT.test(line) && !isRepeated(lines, at))) return [];
    const results = resultsIn(lines, repeated);
    const tests = flatten(results);
    return {
      tests,
      isComplete: hasEnded && namesAllFailures(results, lines, 'ℹ'),
      passedCount: countOf(tests, 'passed'),
    };
  });
};
