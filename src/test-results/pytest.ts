// Pytest names its failures in a short summary at the end, and its passing tests only with -v or -rA.
import { numberOf, splitAfter, type Outcome, type Reader } from './test-run';

const END = /^(?:=+ )?(?:no tests ran|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in [\d.]+s(?: \([\d:]+\))?(?: =+)?$/;
const UNDER_WAY = /^=+ test session starts =+$|^[.FEsxX]+ +\[ *\d+%\]$/;
const SHORT_SUMMARY = /^=+ short test summary info =+$/;
/** As in "!!! stopping after 1 failures !!!" and "!!! Interrupted: 1 error during collection !!!". */
const STOPPED = /^!{3,} .* !{3,}$|^INTERNALERROR>/;

const WORD = '(?<word>PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)';
/** A message follows " - ", which may also be part of a parameter in brackets. */
const SUMMARY_LINE = new RegExp(
  `^(?:${WORD}|SUBFAILED(?<subtest>[[(].*?[\\])])) (?<id>[^\\s[][^[]*?(?:\\[.*?\\])?)(?: - .*)?$`,
);
const VERBOSE_LINE = new RegExp(`^(?<id>[^\\s:]+::[^\\s[]+(?:\\[.*?\\])?)(?: <- \\S+)? (?:${WORD}\\b)?`);
const WORKER_LINE = new RegExp(`^\\[gw\\d+\\] (?:\\[.*?\\] )?${WORD} (?<id>.+)$`);
/** With -s, what a test prints comes between its name and its outcome. */
const LATE_OUTCOME = new RegExp(`^${WORD}$`);

const outcomeOf = (word = 'FAILED'): Outcome =>
  word === 'PASSED' ? 'passed' : word === 'FAILED' || word === 'ERROR' ? 'failed' : 'skipped';

function verboseOutcomes(lines: string[]): [string, Outcome][] {
  let running: string | undefined;
  return lines.flatMap((line): [string, Outcome][] => {
    const { id, word } = (WORKER_LINE.exec(line) ?? VERBOSE_LINE.exec(line) ?? LATE_OUTCOME.exec(line))?.groups ?? {};
    running = id ?? running;
    return running && word ? [[running, outcomeOf(word)]] : [];
  });
}

const summaryOutcomes = (lines: string[]): [string, Outcome][] =>
  lines.flatMap((line): [string, Outcome][] => {
    const { id, word, subtest } = SUMMARY_LINE.exec(line)?.groups ?? {};
    return id ? [[subtest ? `${id} ${subtest}` : id, outcomeOf(word)]] : [];
  });

export const readPytest: Reader = (all) =>
  splitAfter(all, END).flatMap((lines) => {
    const summary = lines.findLast((line) => END.test(line));
    if (!summary && !lines.some((line) => UNDER_WAY.test(line) || SHORT_SUMMARY.test(line))) return [];
    const [progress = [], ...recaps] = splitAfter(lines, SHORT_SUMMARY);
    const sources = [verboseOutcomes(progress), summaryOutcomes(recaps.at(-1) ?? [])];
    const failures = sources.map((outcomes) => outcomes.filter(([, outcome]) => outcome === 'failed'));
    // An id is unique, so a test that passes and then has an error in its teardown is one failed test.
    const tests = [...new Map([...sources.flat(), ...failures.flat()])].map(([name, outcome]) => ({ name, outcome }));
    const failedCount = numberOf('failed', summary) + numberOf('errors?', summary);
    const isComplete =
      summary !== undefined &&
      !lines.some((line) => STOPPED.test(line)) &&
      failures.some(({ length }) => length >= failedCount);
    return { tests, isComplete, passedCount: numberOf('passed', summary) };
  });
