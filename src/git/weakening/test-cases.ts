// Which files hold tests, and the test cases in their text, going by the usual ways to write them.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|testdata)\//i;
const TEST_NAME = /^(tests?|test[-_].*|.*[-_.](test|spec)s?|.*[a-z](Tests?|Spec))\.\w+$/;
const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|swift|exs|c|cc|cpp|sh|bats)$/;
const SUPPORT = /(^|\/)(_*(fixtures?|helpers?|support|utils?|mocks?|setup)_*|testdata)[/.]/i;

/** A test, or something that only tests use. Rust may also have tests in any other file. */
export const isTestFile = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(posix.basename(path));

/** Whether a test runner would run this file. The runners of Python and Go decide by the file's name alone. */
export const isRunAsTest = (path: string): boolean =>
  SOURCE.test(path) &&
  (TEST_NAME.test(posix.basename(path)) || (TEST_FOLDER.test(path) && !SUPPORT.test(path) && !/\.(py|go)$/.test(path)));

export const mayHoldTests = (path: string): boolean => isRunAsTest(path) || path.endsWith('.rs');

/** Matches the start of a test case, up to the end of its title. */
const CASE = new RegExp(
  [
    /(?<![\w.$])(?:t\.|Deno\.)?[xf]?(?:it|test|specify)(?:\.\w+)*(?:\([^'"`][^]{0,2000}?\)(?=\())?[( ]\s*(['"`])((?:\\.|(?!\1)[^\\\n])*)\1/,
    /\b(?:def|func|function) (test\w*|Test\w*)/,
    /(?:#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b)[^]{0,500}?\b(?:fn|void|fun|Task) (\w+)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const SKIP = new RegExp(
  [
    /\b(?:it|test|describe|suite|context|t|this|ctx)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|fails|failing|fixme)\b/,
    /(?<![\w.])x(?:it|test|describe|context)[( ]|[{,]\s*(?:skip|todo): *(?:true|['"`])/,
    /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|\b__test__ *= *False/,
    /@(?:unittest\.)?(?:skip(?:If|Unless)?|expectedFailure)\b|\b[sS]kipTest\b/,
    /\b[tb]\.Skip(?:f|Now)?\(|^\/\/go:build |#\[(?:cfg_attr\(.*)?ignore\b|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip *= *"/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
const ONLY =
  /\b(?:it|test|describe|suite|context)(?:\.\w+)*\.only\b|(?<![\w.])f(?:it|describe)\(['"`]|[{,]\s*only: *true/g;

/** Matches comments that fill whole lines. They are removed, so a test that is commented out counts as deleted. */
const COMMENT = /^[ \t]*(?:\/\*[^]*?\*\/|\/\/(?!go:build).*|#(?!\[).*)/gm;

const MAX_LINE_CHARS = 1000;

export interface TestCase {
  title: string;
  /** A digest of the case's code, which identifies the case if its title changes. */
  body: string;
  skips: number;
}

export interface TestSource {
  cases: TestCase[];
  /** Marks outside the cases, which skip a suite or the whole file. */
  skips: number;
  /** Marks that make a runner leave out all other tests. */
  onlys: number;
}

const count = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;

/** A case reaches from the decorators above its title to the last line that is indented further than that. */
function caseAt(lines: string[], first: number, last: number, title: string): TestCase {
  const indent = lines[last]?.search(/\S/) ?? 0;
  const isInside = (line: string): boolean => !line.trim() || line.search(/\S/) > indent || /^\s*[){]/.test(line);
  let [start, end] = [first, last + 1];
  while (/^\s*(@|#?\[)/.test(lines[start - 1] ?? '')) start--;
  while (end < lines.length && isInside(lines[end] ?? '')) end++;
  const code = lines.slice(last, end).join('');
  const body = createHash('sha1')
    .update(code.slice(code.indexOf(title) + title.length).replace(/\s/g, ''))
    .digest('hex');
  return { title, body, skips: count(SKIP, lines.slice(start, end).join('\n')) };
}

export function testsIn(source: string): TestSource {
  const text = source.replace(COMMENT, '');
  // A generated file may have thousands of cases on one line, and each case looks at its lines.
  const lines = text.split('\n').map((one) => one.slice(0, MAX_LINE_CHARS));
  let [line, position] = [0, 0];
  const cases = [...text.matchAll(CASE)].map(({ 0: head, 2: quoted, 3: named, 4: marked, index }) => {
    line += count(/\n/g, text.slice(position, index));
    position = index;
    return caseAt(lines, line, line + count(/\n/g, head), quoted ?? named ?? marked ?? '');
  });
  const skipsInCases = cases.reduce((sum, { skips }) => sum + skips, 0);
  return { cases, skips: Math.max(0, count(SKIP, text) - skipsInCases), onlys: count(ONLY, text) };
}
