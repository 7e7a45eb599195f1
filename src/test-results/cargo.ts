// `cargo test` runs one program for each target, and stops after the first that fails unless given --no-fail-fast.
import { countOf, nameOf, numberOf, splitBefore, type Outcome, type Reader, type Test, type TestRun } from './test-run';

const START = /^running \d+ tests?$/;
/** The program's name ends in a hash, which changes with the compiler and its settings. */
const TARGET = /^ +(?:Running (?:unittests )?(\S+) \(.*?([\w-]+)-[0-9a-f]{16}(?:\.exe)?\)|Doc-tests (\S+))$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)\b/;
const OUTCOMES: Record<string, Outcome> = { ok: 'passed', FAILED: 'failed' };

/** A documentation test is named for its line, which any edit above it changes. */
const withoutLine = (name: string): string => name.replace(/(?: -)? \(line \d+\)$/, '');

function readTarget(lines: string[], target: string): TestRun {
  const end = lines.findLastIndex((line) => line.startsWith('test result: '));
  const summary = lines[end];
  const outcomes = new Map<string, Outcome>();
  for (const line of lines) {
    const [, name, word = ''] = RESULT.exec(line) ?? [];
    if (name !== undefined) outcomes.set(name, OUTCOMES[word] ?? 'skipped');
  }
  // With --quiet or --nocapture, only this list is sure to name them.
  const list = lines.lastIndexOf('failures:');
  for (const line of list >= 0 && summary ? lines.slice(list + 1, end) : [])
    if (line) outcomes.set(line.trim(), 'failed');

  // Tests end in any order.
  const tests = [...outcomes]
    .sort(([one], [other]) => one.localeCompare(other, 'en', { numeric: true }))
    .map(([name, outcome]): Test => ({ name: nameOf(target, withoutLine(name)), outcome }));
  const isComplete = summary !== undefined && countOf(tests, 'failed') >= numberOf('failed', summary);
  return { tests, isComplete, passedCount: numberOf('passed', summary) };
}

export const readCargo: Reader = (lines) => {
  const targets: string[] = [];
  let target = '';
  for (const line of lines) {
    const [found, file, program, crate] = TARGET.exec(line) ?? [];
    if (found) target = nameOf(program ?? crate, file);
    else if (START.test(line)) targets.push(target);
  }
  const runs = splitBefore(lines, START).map((part, at) => readTarget(part, targets[at] ?? ''));
  const lastError = lines.findLast((line) =>
    /^error: (\d+ targets? failed|(doc)?test failed|could not compile)/.test(line),
  );
  const hasStopped = lastError !== undefined && !/^error: \d/.test(lastError);
  return runs.map((run) => ({ ...run, isComplete: run.isComplete && !hasStopped }));
};
