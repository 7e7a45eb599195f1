// `go test` prints each package's tests and then a line for the package. It names passing tests only with -v.
import { countOf, nameOf, splitAfter, type Outcome, type Reader, type Test, type TestRun } from './test-run';

const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
/** What a test prints without a line end comes before its result. */
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const OUTCOMES: Record<string, Outcome> = { PASS: 'passed', FAIL: 'failed' };

/** A test that has subtests is left out, unless it has failed and none of them has. */
function testsIn(lines: string[], folder: string | undefined): Test[] {
  const results = lines.flatMap((line) => {
    const [, word = '', name] = RESULT.exec(line) ?? [];
    return name === undefined ? [] : [{ path: name.split('/'), outcome: OUTCOMES[word] ?? 'skipped' }];
  });
  const parentsOf = (tests: typeof results): Set<string> =>
    new Set(tests.flatMap(({ path }) => path.map((_, depth) => nameOf(...path.slice(0, depth)))));
  const [parents, explained] = [parentsOf(results), parentsOf(results.filter(({ outcome }) => outcome === 'failed'))];
  return results
    .filter(({ path, outcome }) => !(outcome === 'failed' ? explained : parents).has(nameOf(...path)))
    .map(({ path, outcome }) => ({ name: nameOf(folder, ...path), outcome }));
}

function readPackage(lines: string[]): TestRun[] {
  const [, word, name, note = ''] = PACKAGE.exec(lines.at(-1) ?? '') ?? [];
  const tests = testsIn(lines, name);
  const isVerbose = lines.some((line) => line.startsWith('=== RUN '));
  if (name === undefined) return isVerbose || tests.length > 0 ? [{ tests, isComplete: false }] : [];
  if (/\[(build|setup) failed\]/.test(note)) return [{ tests: [{ name, outcome: 'failed' }], isComplete: true }];
  if (note.includes('[no test')) return [{ tests: [], isComplete: true }];

  // A test program that has come to its end says FAIL. One that panics or exits does not.
  const isComplete = word !== 'FAIL' || (lines.includes('FAIL') && countOf(tests, 'failed') > 0);
  if (isVerbose) return [{ tests, isComplete, passedCount: countOf(tests, 'passed') }];
  return [{ tests: word === 'FAIL' ? tests : [{ name, outcome: 'passed' }], isComplete }];
}

export const readGo: Reader = (lines) => splitAfter(lines, PACKAGE).flatMap(readPackage);
