import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Git } from '../../../src/git/git';
import { isTestFile, weakenedTests } from '../../../src/git/weakening';
import { commitAll, initRepository, writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';

const ADDS = "test('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
const SUBTRACTS = "test('subtracts', () => {\n  expect(subtract(3, 2)).toBe(1);\n});\n";
const PROJECT = {
  'sums.test.js': ADDS + SUBTRACTS,
  'suite.test.js': "describe('signs', () => {\n  it.each([[1], [2]])('reads %s', (n) => read(n));\n});\n",
  'tests/test_sums.py': 'def test_divides():\n    assert divide(4, 2) == 2\n',
  'tests/conftest.py': 'import pytest\n',
  'tests/helpers.js': 'export const one = 1;\n',
  'test/smoke.js': 'assert(start());\n',
  'sums_test.go': 'func TestRounds(t *testing.T) {\n\tround(t)\n}\n',
  'src/lib.rs': 'mod tests {\n    #[test]\n    fn doubles() {\n        assert!(double());\n    }\n}\n',
  'src/sums.js': 'export const add = 1;\n',
  'package.json':
    '{"version": "1", "scripts": {"test": "npm run unit", "unit": "sh scripts/unit.sh", "start": "node ."}}',
  'packages/a/package.json': '{"scripts": {"test": "jest"}}',
  'scripts/unit.sh': 'jest\n',
  'scripts/ci.sh': 'pytest\n',
  Makefile: 'FLAGS = -q\nverify: lint\n\tpytest $(FLAGS)\nlint:\n\truff check\ndocs:\n\tsphinx\n',
  'pyproject.toml': '[project]\nversion = "1"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
};
const CHECK = 'npm test && make verify && CI=1 bash -e ./scripts/ci.sh && eslint src/sums.js && node sums.test.js';

/** `null` deletes a file. */
async function flagsFor(changes, project = PROJECT) {
  const root = initRepository(scratchFolder(project));
  for (const [path, text] of Object.entries(changes)) {
    if (text === null) rmSync(join(root, path));
    else writeFiles(root, { [path]: text });
  }
  commitAll(root);
  return weakenedTests(new Git(root), 'HEAD~', 'HEAD', CHECK);
}

const edited = (path, old, text) => ({ [path]: PROJECT[path].replace(old, text) });
const moved = (path, to) => ({ [path]: null, [to]: PROJECT[path] });

test.for(
  [
    [{ 'sums.test.js': null }, 'It deletes the test file sums.test.js.'],
    [{ 'test/smoke.js': null }, 'It deletes the test file test/smoke.js.'],
    [{ 'sums.test.js': ADDS }, 'It deletes the test "subtracts" in sums.test.js.'],
    [edited('sums.test.js', ADDS, `/*\n${ADDS}*/\n`), 'It deletes the test "adds" in sums.test.js.'],
    [
      edited('sums.test.js', ADDS, "test('is true', () => {});\n"),
      'It deletes or replaces the test "adds" in sums.test.js.',
    ],
    [edited('src/lib.rs', '#[test]', ''), 'It deletes the test "doubles" in src/lib.rs.'],
    [edited('tests/test_sums.py', 'test_', '_test_'), 'It deletes the test "test_divides" in tests/test_sums.py.'],
    [
      moved('tests/test_sums.py', 'tests/old.py'),
      'It renames tests/test_sums.py to tests/old.py, which is not run as a test.',
    ],
    [edited('sums.test.js', 'test(', 'test.skip('), 'It skips, or expects to fail, the test "adds" in sums.test.js.'],
    [
      edited('sums.test.js', "'adds',", "'adds', { todo: true },"),
      'It skips, or expects to fail, the test "adds" in sums.test.js.',
    ],
    [edited('suite.test.js', 'it.', 'it.skip.'), 'It skips, or expects to fail, the test "reads %s" in suite.test.js.'],
    [
      edited('tests/test_sums.py', 'def', '@pytest.mark.xfail\ndef'),
      'It skips, or expects to fail, the test "test_divides" in tests/test_sums.py.',
    ],
    [
      edited('sums_test.go', '\tround', '\tt.Skip()\n\tround'),
      'It skips, or expects to fail, the test "TestRounds" in sums_test.go.',
    ],
    [
      edited('src/lib.rs', '#[test]', '#[test]\n    #[ignore]'),
      'It skips, or expects to fail, the test "doubles" in src/lib.rs.',
    ],
    [edited('suite.test.js', 'describe', 'describe.skip'), 'It skips tests in suite.test.js.'],
    [edited('sums.test.js', 'test(', 'test.only('), 'It marks tests in sums.test.js as the only ones to run.'],
    [
      edited('packages/a/package.json', 'jest', 'true'),
      'It changes "test" in packages/a/package.json, which the check may run.',
    ],
    [
      edited('package.json', 'unit.sh', 'unit.sh || true'),
      'It changes "unit" in package.json, which the check may run.',
    ],
    [edited('Makefile', 'ruff', '-ruff'), 'It changes "lint" in Makefile, which the check may run.'],
    [edited('Makefile', '-q', '-k adds'), 'It changes "FLAGS" in Makefile, which the check may run.'],
    [{ 'scripts/ci.sh': 'true\n' }, 'It changes scripts/ci.sh, which the check runs.'],
    [{ 'scripts/unit.sh': 'true\n' }, 'It changes scripts/unit.sh, which the check runs.'],
    [{ 'jest.config.js': 'export default {};\n' }, "It changes the test runner's settings in jest.config.js."],
    [edited('pyproject.toml', '-q', '--ignore=tests'), "It changes the test runner's settings in pyproject.toml."],
    [
      { 'tests/conftest.py': 'collect_ignore = ["test_sums.py"]\n' },
      "It changes the test runner's settings in tests/conftest.py.",
    ],
  ].map(([changes, sentence]) => [sentence, changes]),
)('a change is flagged: %s (%#)', async ([sentence, changes]) => {
  expect(await flagsFor(changes)).toEqual([sentence]);
});

test.for([
  [
    'adding tests, even one that is not written yet',
    { 'sums.test.js': `${ADDS}test.todo('later');\n${SUBTRACTS}`, 'b.test.js': ADDS },
  ],
  ['moving files', { ...moved('sums.test.js', 'test/math.test.js'), ...moved('test/smoke.js', 'test/start.js') }],
  [
    'moving a test into a suite of another file',
    { 'sums.test.js': ADDS, 'b.test.js': `describe('b', () => {\n${SUBTRACTS.replace(/^/gm, '  ')}});\n` },
  ],
  ['splitting a file', { 'sums.test.js': null, 'a.test.js': ADDS, 'b.test.js': SUBTRACTS }],
  ['renaming a test', { ...edited('sums.test.js', 'adds', 'sums up'), ...edited('src/lib.rs', 'doubles', 'twice') }],
  ['editing a test and the code', { ...edited('sums.test.js', '1, 2', '2, 1'), 'src/sums.js': 'items.skip(1);\n' }],
  ['deleting a helper', { 'tests/helpers.js': null }],
  ['adding a package with tests', { 'packages/b/package.json': '{"scripts": {"test": "node --test"}}' }],
  [
    'changing what the check does not run',
    {
      ...edited('package.json', 'node .', 'node main.js'),
      ...edited('Makefile', 'sphinx', 'mkdocs'),
      ...edited('pyproject.toml', '"1"', '"2"'),
      'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef db(): pass\n',
    },
  ],
])('%s is not flagged', async ([, changes]) => {
  expect(await flagsFor(changes)).toEqual([]);
});

test('a change of many large files is read to its end, and told in a few sentences', async () => {
  const padding = `// ${'x'.repeat(200_000)}\n`;
  const files = (text) =>
    Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${n}.test.js`, `// ${n}\n${padding}${text}`]));
  const sentences = await flagsFor(files(ADDS), files(ADDS + SUBTRACTS));
  expect(sentences).toHaveLength(20);
  expect(sentences.at(-1)).toBe('It makes 11 more changes like these.');
});

test('test files are known by their names and folders', () => {
  const tests = [
    'a.spec.tsx',
    'a/test_b.py',
    'b_test.go',
    'tests/data.json',
    'src/__tests__/a.js',
    'SumsTest.java',
    'test.js',
  ];
  expect([...tests, 'latest.js', 'contest/a.py', 'src/testing.ts'].filter(isTestFile)).toEqual(tests);
});
