// The work that the tour's team does on sample/: two tasks side by side, and a third that needs both.

export const GOAL = 'add a --json flag and test it';

const testFile = (imports, body) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
${imports}

${body}
`;

/** A change replaces `from` with `to` in a file, or with no `from` creates the file. */
export const JOBS = [
  {
    owner: 'parser',
    role: 'Command-line options',
    subject: 'Parse --json',
    description: 'Make parseOptions set `json` to true for --json, and to false without it. Add a unit test.',
    changes: [
      {
        path: 'src/options.js',
        from: "{ files: [] };\n  for (const arg of args) {\n    if (arg.startsWith('--'))",
        to: "{ files: [], json: false };\n  for (const arg of args) {\n    if (arg === '--json') options.json = true;\n    else if (arg.startsWith('--'))",
      },
      {
        path: 'test/options.test.js',
        to: testFile(
          "import { parseOptions } from '../src/options.js';",
          `test('--json is off unless it is given', () => {
  assert.deepEqual(parseOptions(['a.txt']), { files: ['a.txt'], json: false });
  assert.deepEqual(parseOptions(['--json', 'a.txt']), { files: ['a.txt'], json: true });
});`,
        ),
      },
    ],
    mail: { recipient: 'integrator', content: 'The flag reaches you as `options.json`, always a boolean.' },
    check: 'node --test test/options.test.js',
    result: 'parseOptions now gives `json`.',
  },
  {
    owner: 'formatter',
    role: 'Output formats',
    subject: 'Format rows as JSON',
    description: 'Add formatJson(rows) beside formatTable, giving an indented JSON array. Add a unit test.',
    changes: [
      {
        path: 'src/format.js',
        from: 'export function formatTable',
        to: 'export function formatJson(rows) {\n  return JSON.stringify(rows, null, 2);\n}\n\nexport function formatTable',
      },
      {
        path: 'test/format.test.js',
        to: testFile(
          "import { formatJson } from '../src/format.js';",
          `test('JSON keeps every field, whatever the file is called', () => {
  const rows = [{ file: 'a "b".txt', lines: 1, words: 2, characters: 3 }];
  assert.deepEqual(JSON.parse(formatJson(rows)), rows);
});`,
        ),
      },
    ],
    mail: { recipient: 'integrator', content: '`formatJson(rows)` takes the same rows as `formatTable`.' },
    check: 'node --test test/format.test.js',
    result: 'src/format.js exports formatJson(rows).',
  },
  {
    owner: 'integrator',
    role: 'The command and its docs',
    subject: 'Wire up the flag',
    description: 'Print formatJson(rows) when options.json is set. Test the flag, and document it.',
    needsTheOthers: true,
    changes: [
      { path: 'src/cli.js', from: 'import { formatTable }', to: 'import { formatJson, formatTable }' },
      {
        path: 'src/cli.js',
        from: 'console.log(formatTable(rows));',
        to: 'console.log(options.json ? formatJson(rows) : formatTable(rows));',
      },
      {
        path: 'test/cli.test.js',
        from: "test('prints a table'",
        to: `test('prints JSON with --json', () => {
  const rows = JSON.parse(tally('--json', 'notes.txt'));
  assert.deepEqual(rows, [{ file: 'notes.txt', lines: 2, words: 7, characters: 35 }]);
});

test('prints a table'`,
      },
      { path: 'README.md', from: 'Run the tests', to: 'Add `--json` to get the counts as JSON.\n\nRun the tests' },
    ],
    mail: {
      recipient: 'lead',
      content: 'The table is still the default, so scripts that call tally are not affected.',
    },
    check: 'node --test test/cli.test.js',
    result: 'The command prints JSON with --json, and the README says so.',
  },
];

export const pathsOf = ({ changes }) => [...new Set(changes.map(({ path }) => path))];
