// Vitest names all of its passing tests only with the verbose reporter. The few that it names otherwise are ignored.
import {
  countOf,
  failuresOf,
  numberOf,
  splitBefore,
  type Outcome,
  type Reader,
  type Test,
  type TestRun,
} from './test-run';

const START = /^ RUN {2}v\d+\./;
const HEADING = /^⎯+ (.+?)(?: \d+)? ⎯+$/;
/** A file that could not be loaded is repeated in brackets. */
const FAILURE = /^ FAIL +(.+?)(?: \[ .+ \])?$/;
const LISTED = /^ ([✓×↓□]) +(.+ > .+?)(?: \d+ms)?(?: \((?:retry|repeat) x\d+\))*(?: \d+ MB heap used)?$/;
const OUTCOMES: Record<string, Outcome> = { '✓': 'passed', '×': 'failed' };

/** Whether the parts of "1 failed | 2 passed (3)" add up, as they do not in a run that was stopped. */
function addsUp(summary = ''): boolean {
  const numbers = summary.match(/\d+/g)?.map(Number) ?? [];
  return summary.endsWith('no tests') || numbers.pop() === numbers.reduce((sum, part) => sum + part, 0);
}

function readRun(lines: string[]): TestRun {
  const summaryOf = (label: string): string | undefined =>
    lines.findLast((line) => line.trimStart().startsWith(`${label}  `));
  const failuresUnder = (heading: string): string[] =>
    splitBefore(lines, HEADING)
      .filter(([first = '']) => HEADING.exec(first)?.[1] === heading)
      .flat()
      .flatMap((line) => FAILURE.exec(line)?.[1] ?? []);

  const failedCount = numberOf('failed', summaryOf('Tests'));
  const listed = lines.flatMap((line): Test[] => {
    const [, mark = '', name] = LISTED.exec(line) ?? [];
    return name === undefined ? [] : [{ name, outcome: OUTCOMES[mark] ?? 'skipped' }];
  });
  const named = listed.length > 0 ? listed : failuresOf(failuresUnder('Failed Tests'), failedCount);
  const broken = [...new Set(failuresUnder('Failed Suites'))].map((name): Test => ({ name, outcome: 'failed' }));
  const tests = [...named, ...broken];
  const isComplete =
    addsUp(summaryOf('Test Files')) &&
    addsUp(summaryOf('Tests')) &&
    summaryOf('Errors') === undefined &&
    countOf(named, 'failed') >= failedCount &&
    countOf(tests, 'failed') >= numberOf('failed', summaryOf('Test Files'));
  return { tests, isComplete, passedCount: numberOf('passed', summaryOf('Tests')) };
}

export const readVitest: Reader = (lines) => splitBefore(lines, START).map(readRun);
