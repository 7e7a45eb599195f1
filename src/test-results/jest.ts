// Jest names its passing tests only with --verbose, or when there is just one file.
import {
  countOf,
  failuresOf,
  nameOf,
  numberOf,
  splitAfter,
  splitBefore,
  type Outcome,
  type Reader,
  type Test,
} from './test-run';

const END = /^Tests: +.*\d+ total$/;
/** With colours, the word has a space on each side. A slow file is followed by its time. */
const FILE = /^ ?(PASS|FAIL) +(?:\.\/)?(.+?)(?: \(\d[^()]*\))?$/;
const LISTED = /^ +(?:([✓√✕×])|○ skipped|✎ todo) (.*?)(?: \([\d.]+ m?s\))?$/;
const FAILURE = /^ {2}● (?!Console$)(\S.*)$/;
const NOT_RUN = 'Test suite failed to run';
const OUTCOMES: Record<string, Outcome> = { '✓': 'passed', '√': 'passed', '✕': 'failed', '×': 'failed' };

/** The tree of suites and tests that follows a file's line, up to the first empty one. */
function listedIn(file: string, lines: string[]): Test[] {
  const suites: string[] = [];
  const tests: Test[] = [];
  for (const line of lines) {
    if (!line.startsWith('  ') || line.startsWith('  ●')) break;
    suites.splice(line.search(/\S/) / 2 - 1);
    const [, mark = '', title] = LISTED.exec(line) ?? [];
    if (title === undefined) suites.push(line.trim());
    else tests.push({ name: nameOf(file, ...suites, title), outcome: OUTCOMES[mark] ?? 'skipped' });
  }
  return tests;
}

function readFile([first = '', ...lines]: string[]): {
  file: string;
  listed: Test[];
  failures: string[];
  isBroken: boolean;
} {
  const file = FILE.exec(first)?.[2] ?? '';
  const titles = lines.flatMap((line) => FAILURE.exec(line)?.[1] ?? []);
  const failures = titles.filter((title) => title !== NOT_RUN).map((title) => nameOf(file, ...title.split(' › ')));
  return { file, listed: listedIn(file, lines), failures, isBroken: titles.includes(NOT_RUN) };
}

export const readJest: Reader = (all) =>
  splitAfter(all, END).flatMap((lines) => {
    const summary = lines.findLast((line) => END.test(line));
    if (!summary && !lines.some((line) => /^(PASS|FAIL) \S+\.[cm]?[jt]sx?\b/.test(line))) return [];
    const [beforeRecap = []] = splitAfter(lines, /^Summary of all failing tests$/);
    const files = splitBefore(beforeRecap, FILE).map(readFile);
    const counted = files.filter(({ listed }) => listed.length === 0);
    const failedCount = numberOf('failed', summary);
    const named = [
      ...files.flatMap(({ listed }) => listed),
      ...failuresOf(
        counted.flatMap(({ failures }) => failures),
        failedCount,
      ),
    ];
    const broken = files
      .filter(({ isBroken }) => isBroken)
      .map(({ file }): Test => ({ name: file, outcome: 'failed' }));

    const suites = lines.findLast((line) => line.startsWith('Test Suites: ')) ?? '';
    // "1 of 2 total" means that some files did not run. The run is still complete if those were skipped.
    const filesSeen = numberOf('failed', suites) + numberOf('passed', suites) + numberOf('skipped', suites);
    const isComplete =
      summary !== undefined &&
      filesSeen === numberOf('total', suites) &&
      countOf(named, 'failed') >= failedCount &&
      files.filter(({ failures, isBroken }) => isBroken || failures.length > 0).length >= numberOf('failed', suites);
    return {
      tests: [...named, ...broken],
      isComplete,
      passedCount: numberOf('passed', summary),
      countedFiles: counted.map(({ file }) => file),
    };
  });
