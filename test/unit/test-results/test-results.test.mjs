// The files in output/ are what the real runners printed for tiny projects, with their paths made neutral.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compareTestResults, readTestResults } from '../../../src/test-results';

const outputOf = (name) => readFileSync(new URL(`output/${name}.txt`, import.meta.url), 'utf8');
const read = (output, reports = []) => readTestResults(output, reports);
const compare = (base, now) => compareTestResults(read(base), read(now));
const sorted = (names) => [...names].sort();

const NODE = ['sums > subtracts #1', 'twin (no. 2)'];
const HOOKS = ['hooked', 'parent > child', 'slow'];
const COUNTED = ['sums.test.js > sums > subtracts #1', 'sums.test.js > twin'];
const LISTED = NODE.map((name) => `sums.test.js > ${name}`);
const PYTEST = ['test_subtracts', 'test_stored', 'TestSigns::test_reads[1 - 2]'].map((name) => `test_sums.py::${name}`);
const GO = ['example.com/m/sums > TestSubtracts > large'];

/** The output, its failures, how many tests passed, and how many passes it names. */
const COMPLETE = [
  ['node-tap', NODE, 4, 4],
  ['node-spec', NODE, 4, 4],
  ['node24-spec', NODE, 4, 4],
  ['node-tap-hook', HOOKS, 1, 1],
  ['node24-spec-hook', HOOKS, 1, 1],
  ['node-tap-broken', [...NODE, 'other.test.js'], 3, 3],
  ['node24-spec-broken', [...NODE, 'test/other.test.js'], 3, 3],
  ['node-junit', ['sums > test > subtracts #1', 'test > twin (no. 2)'], 4, 4],
  ['tape', ['sums > should be strictly equal (no. 2)'], 2, 2],
  ['jest', COUNTED, 4, 0],
  ['jest-colour', COUNTED, 4, 0],
  ['jest-verbose', LISTED, 4, 4],
  ['jest-one-file', LISTED, 3, 3],
  ['jest-passing', [], 1, 1],
  ['jest-broken', [...COUNTED, 'other.test.js'], 3, 0],
  ['vitest', COUNTED, 4, 0],
  ['vitest-colour', COUNTED, 4, 0],
  ['vitest-verbose', LISTED, 4, 4],
  ['vitest-junit', LISTED, 4, 4],
  ['vitest-broken', [...COUNTED, 'other.test.js'], 3, 0],
  ['pytest', PYTEST, 3, 0],
  ['pytest-quiet', PYTEST, 3, 0],
  ['pytest-verbose', PYTEST, 3, 3],
  ['pytest-s', PYTEST, 3, 3],
  ['pytest-rA', PYTEST, 3, 3],
  ['pytest-xdist', PYTEST, 3, 3],
  ['pytest-subtests', ['test_sub.py::test_signs', 'test_sub.py::test_signs (n=2)'], 0, 0],
  [
    'unittest',
    [
      'test_signs (test_sums.Sums.test_signs) (n=1)',
      'test_signs (test_sums.Sums.test_signs) (n=2)',
      'test_subtracts (test_sums.Sums.test_subtracts)',
    ],
    1,
    0,
  ],
  ['go', GO, undefined, 1],
  ['go-verbose', GO, 3, 3],
  ['go-broken', [...GO, 'example.com/m/other'], undefined, 0],
  ['cargo-all', ['sums > src/lib.rs > tests::subtracts'], 4, 4],
  ['cargo-quiet', ['tests::subtracts'], 4, 0],
  ['pnpm', ['a > works'], 1, 1],
  ['npm-workspaces', ['@shop/a > works'], 1, 1],
];

describe('reading', () => {
  test.for(COMPLETE)('%s gives every failure by name', ([name, failed, passedCount, named]) => {
    const results = read(outputOf(name));
    expect(sorted(results.failed)).toEqual(sorted(failed));
    expect(results).toMatchObject({ isComplete: true, passedCount });
    expect(results.passed.size).toBe(named);
    expect(read(outputOf(name).replaceAll('\n', '\r\n'))).toEqual(results);
  });

  test.for([
    ['jest-bail', 'stops at the first failure'],
    ['vitest-bail', 'stops before its last file'],
    ['vitest-bail-one', 'stops within a file'],
    ['vitest-unhandled', 'has an error outside any test'],
    ['pytest-bail', 'stops at the first failure'],
    ['pytest-broken', 'cannot collect its tests'],
    ['pytest-junit-broken', 'cannot collect its tests'],
    ['go-panic', 'panics'],
    ['cargo', 'stops at the first failing target'],
    ['cargo-crash', 'aborts'],
    ['pnpm-bail', 'stops at the first failing package'],
    ['npm-workspaces-broken', 'has a script that fails without a test'],
  ])('%s is incomplete, since it %s', ([name]) => {
    expect(read(outputOf(name)).isComplete).toBe(false);
  });

  test.for([
    ['node-tap', '\n1..5'],
    ['node24-spec', 'ℹ tests'],
    ['jest', 'Test Suites:'],
    ['vitest', ' Test Files'],
    ['pytest', '2 failed'],
    ['go-verbose', 'FAIL\n'],
    ['cargo-all', 'test result:'],
    ['vitest-junit', '</testsuites>'],
  ])('%s is incomplete when it ends before its summary, even after a run that is whole', ([name, summary]) => {
    const output = outputOf(name);
    expect(read(outputOf('unittest') + output.slice(0, output.indexOf(summary))).isComplete).toBe(false);
  });

  test.for([
    ['node-tap', 'not ok 4 - twin'],
    ['jest', '  ● twin'],
    ['vitest', ' FAIL  sums.test.js > twin'],
    ['pytest', 'ERROR test_sums.py::test_stored'],
    ['unittest', 'FAIL: test_subtracts'],
  ])('%s is incomplete when a failure that it counts has no name', ([name, line]) => {
    expect(read(outputOf(name).replace(line, '')).isComplete).toBe(false);
  });

  test('runners that run in a row do not disturb each other', () => {
    const names = ['node-spec', 'vitest', 'jest-passing', 'pytest', 'go', 'cargo-all', 'tape', 'unittest-broken'];
    const alone = names.map((name) => read(outputOf(name)));
    for (const order of [names, names.toReversed()]) {
      const together = read(order.map(outputOf).join(''));
      expect(sorted(together.failed)).toEqual(sorted(alone.flatMap(({ failed }) => [...failed])));
      expect(sorted(together.passed)).toEqual(sorted(alone.flatMap(({ passed }) => [...passed])));
      expect(together.isComplete).toBe(true);
    }
  });

  test('other output is no known format', () => {
    expect(read('ok\nFAIL\nsrc/a.ts(1,1): error TS2304\n  ✔ works (12ms)\n', ['<project/>', ''])).toBeUndefined();
    expect(read(outputOf('cargo-broken'))).toBeUndefined();
  });

  test('a test that is both printed and in a report counts once, and another runner is still read', () => {
    const reports = [outputOf('pytest-junit')];
    expect(read(outputOf('pytest-verbose'), reports)).toEqual(read('', reports));
    expect(read(outputOf('pytest') + outputOf('go'), reports).failed).toEqual(
      new Set([...read('', reports).failed, ...GO]),
    );
  });
});

describe('comparing', () => {
  const tap = (...lines) => ['TAP version 13', ...lines, `1..${lines.length}`].join('\n');

  test.for(COMPLETE)('%s has only old failures when it is run again and takes another time', ([name, failed]) => {
    const again = outputOf(name)
      .replace(/\d+(?= ?m?s\b)/g, '77')
      .replaceAll('(line 1)', '(line 9)');
    const { oldFailures, ...rest } = compare(outputOf(name), again);
    expect(sorted(oldFailures)).toEqual(sorted(failed));
    expect(rest).toEqual({ newFailures: [], missing: [], missingCount: 0, missingFailures: [] });
  });

  test('failures are new or old, and a test that is gone or skipped is missing', () => {
    const base = tap('not ok - old', 'ok - breaks', 'ok - gone', 'ok - skipped', 'not ok - mended');
    const now = tap('ok - added', 'not ok - old', 'not ok - breaks', 'ok - skipped # SKIP', 'ok - mended');
    expect(compare(base, now)).toEqual({
      newFailures: ['breaks'],
      oldFailures: ['old'],
      missingFailures: [],
      missing: ['gone', 'skipped'],
      missingCount: 2,
    });
  });

  test('tests of one name do not hide each other', () => {
    const base = tap('not ok - twin', 'ok - twin');
    expect(compare(base, tap('not ok - twin', 'not ok - twin')).newFailures).toEqual(['twin (no. 2)']);
    expect(compare(base, tap('ok - twin', 'not ok - twin')).newFailures).toEqual(['twin (no. 2)']);
    expect(compare(base, tap('not ok - twin')).missing).toEqual(['twin (no. 2)']);
  });

  test('a test that is added before a failing one of its name is not blamed for it', () => {
    expect(compare(tap('not ok - twin'), tap('ok - twin', 'not ok - twin'))).toMatchObject({
      newFailures: [],
      missing: [],
    });
  });

  test('a runner that only counts its passes tells how many are missing', () => {
    const base = outputOf('pytest-quiet');
    expect(compare(base, base.replace('3 passed', '1 passed'))).toMatchObject({ missing: [], missingCount: 2 });
  });

  test('nothing is missing when a second file makes Jest stop naming its passes', () => {
    expect(compare(outputOf('jest-one-file'), outputOf('jest'))).toMatchObject({ newFailures: [], missingCount: 0 });
  });

  test('a Go package is missing when it has no tests left, but not when one of them fails', () => {
    const base = outputOf('go');
    const emptied = base.replace(/^ok .*/m, '?   \texample.com/m/other\t[no test files]');
    expect(compare(base, emptied).missing).toEqual(['example.com/m/other']);
    expect(compare(base, outputOf('go-panic'))).toMatchObject({
      newFailures: ['example.com/m/other > TestSubtracts'],
      missing: [],
    });
  });
});
