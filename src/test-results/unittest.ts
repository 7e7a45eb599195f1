// Python's unittest names its failures, and counts the rest. What -v adds is mixed with the tests' own output.
import { splitAfter, type Reader, type Test } from './test-run';

const END = /^(?:OK|FAILED)(?: \(([a-z ]+=\d+(?:, )?)+\))?$/;
const RAN = /^Ran (\d+) tests? in [\d.]+s$/;
/** As in "FAIL: test_signs (test_sums.Sums.test_signs) (n=1)", where the last part names a subtest. */
const FAILURE = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+(?: \(\S+\))?)(.*)$/;

export const readUnittest: Reader = (all) =>
  splitAfter(all, END).flatMap((lines) => {
    const [ranLine = '', , summary = ''] = lines.slice(-3);
    const ran = RAN.exec(ranLine)?.[1];
    if (ran === undefined) return [];
    const counted = (label: string): number => Number(new RegExp(`(?:\\(|, )${label}=(\\d+)`).exec(summary)?.[1] ?? 0);
    const failures = lines
      .filter((_, at) => /^={70}$/.test(lines[at - 1] ?? ''))
      .flatMap((line) => {
        const [, test, subtest = ''] = FAILURE.exec(line) ?? [];
        return test === undefined ? [] : [{ test, subtest }];
      });
    const failedCount = counted('failures') + counted('errors') + counted('unexpected successes');
    const notPassed =
      new Set(failures.map(({ test }) => test)).size + counted('skipped') + counted('expected failures');
    return {
      tests: failures.map(({ test, subtest }): Test => ({ name: test + subtest, outcome: 'failed' })),
      isComplete: failures.length >= failedCount,
      passedCount: Math.max(0, Number(ran) - notPassed),
    };
  });
