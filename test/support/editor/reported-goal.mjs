// A goal that fills every part of the team page: tasks, a note, a question, a review and a long report.
import { initRepository } from '../repository.mjs';
import { call, usage } from '../script.mjs';

export const GOAL = 'Add a --json flag, so that other programs can read the counts, and test it.';
export const QUESTION = 'Should `--json` print an **array** even for a single file, or a bare object?';

export const REPORT = `The command now takes \`--json\`, and prints its counts as a JSON array with one object for each file. Without the flag, the output is the same table as before, byte for byte, so no script that reads it today needs to change.

## What changed

| File | Change | Covered by |
| --- | --- | --- |
| \`src/options.js\` | \`parseOptions\` gives a boolean \`json\`, which is false unless the flag is present | \`test/options.test.js\` |
| \`src/format.js\` | The new \`formatJson\` stands beside \`formatTable\`, and takes the same rows | \`test/format.test.js\` |
| \`src/cli.js\` | Chooses between the two formatters, and otherwise runs as it did | \`test/cli.test.js\` |

The work was split in three. Parsing and formatting share no file, so they were done side by side. The command itself needed both, and was started once they had been merged. Each part was checked on top of the parts before it, and the whole change was checked again on a fresh copy of your files.

## Decisions

- **The output is always an array.** You chose this when the formatter asked. A caller that passes a pattern cannot know how many files it will match, and should not need two ways of reading the answer.
- **The fields keep the names that the code already uses.** They are \`file\`, \`lines\`, \`words\` and \`characters\`, in that order. All three counts are numbers, never padded strings, so they can be added up without being parsed again.
- **The flag may stand anywhere among the arguments.** That is how the command treats file names already, and it lets an alias put the flag first while the caller adds files after it.
- **Errors stay plain text.** They go to the standard error stream with the same exit code as before. A program that reads the standard output therefore gets either valid JSON or nothing at all.

## How it was tested

Each of the two new pieces has a unit test of its own. One of them uses a file name with quotation marks in it, which a formatter that joined strings by hand would get wrong. The test of the command starts the real program in a child process, parses what it prints, and compares the numbers with those of the sample file. The tests that were there before have not been weakened, and they all still pass.

## What is left

The README mentions the flag in one sentence, and has no example of the output. Its section on usage is very short, so it may be worth rewriting that section as a whole. The output is indented by two spaces, which is easy to read but larger than it needs to be. If you expect to count many thousands of files at once, a compact form with one object on each line would let a reader begin before the last file has been counted. Neither of these stands in the way of applying the change as it is.`;

const testOf = (imports, name, actual, expected) => `import { deepEqual } from 'node:assert/strict';
import { test } from 'node:test';
${imports}

test('${name}', () => deepEqual(${actual}, ${expected}));
`;

const RUN = `import { execSync } from 'node:child_process';
const tally = (flags) => execSync('node src/cli.js notes.txt ' + flags, { encoding: 'utf8' });`;

const files = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test --test-reporter=spec" } }\n',
  'README.md': '# tally\n\nCounts lines, words and characters.\n',
  'notes.txt': 'one two',
  'src/options.js': "export const parseOptions = (args) => ({ files: args.filter((arg) => !arg.startsWith('--')) });\n",
  'src/format.js':
    "export const formatTable = (rows) => rows.map((row) => Object.values(row).join(' ')).join('\\n');\n",
  'src/count.js': `export function count(file, text) {
  return { file, lines: text.split('\\n').length, words: text.split(/\\s+/).length, characters: text.length };
}
`,
  'src/cli.js': `import { readFileSync } from 'node:fs';
import { count } from './count.js';
import { formatTable } from './format.js';
import { parseOptions } from './options.js';

const options = parseOptions(process.argv.slice(2));
const rows = options.files.map((file) => count(file, readFileSync(file, 'utf8')));
console.log(formatTable(rows));
`,
  'test/table.test.js': testOf(RUN, 'prints a table', "tally('')", "'notes.txt 1 2 7\\n'"),
};

/** A change replaces `from` with `to` in a file, or with no `from` creates the file. */
const JOBS = [
  {
    owner: 'parser',
    subject: 'Parse --json',
    result: 'parseOptions gives `json`.',
    changes: [
      { path: 'src/options.js', from: '({ files', to: "({ json: args.includes('--json'), files" },
      {
        path: 'test/options.test.js',
        to: testOf(
          "import { parseOptions } from '../src/options.js';",
          '--json is off unless it is given',
          'parseOptions([]).json',
          'false',
        ),
      },
    ],
  },
  {
    owner: 'formatter',
    subject: 'Format rows as JSON',
    result: 'src/format.js exports formatJson.',
    changes: [
      {
        path: 'src/format.js',
        from: 'export',
        to: 'export const formatJson = (rows) => JSON.stringify(rows, null, 2);\n\nexport',
      },
      {
        path: 'test/format.test.js',
        to: testOf(
          "import { formatJson } from '../src/format.js';",
          'JSON keeps quotation marks',
          `JSON.parse(formatJson(['"a"']))`,
          `['"a"']`,
        ),
      },
    ],
  },
  {
    owner: 'integrator',
    subject: 'Wire up the flag',
    result: 'The command prints JSON with --json.',
    changes: [
      { path: 'src/cli.js', from: '{ formatTable }', to: '{ formatJson, formatTable }' },
      { path: 'src/cli.js', from: 'log(', to: 'log(options.json ? formatJson(rows) : ' },
      {
        path: 'test/cli.test.js',
        to: testOf(RUN, 'prints JSON with --json', "JSON.parse(tally('--json'))[0].words", '2'),
      },
      { path: 'README.md', from: 'characters.', to: 'characters. Add `--json` to get the counts as JSON.' },
    ],
  },
];

const PLAN = [
  'Parsing and formatting share no file, so they can go side by side. A third task wires them into `src/cli.js` once both are merged.',
  call('team_create', { team_name: 'JSON output', members: JOBS.map(({ owner }) => ({ name: owner })) }),
  call('team_note', { text: 'Rows come from `src/count.js` as `{ file, lines, words, characters }`.' }),
  ...JOBS.map(({ owner, subject }, index) =>
    call('team_task_create', { owner, subject, blocked_by: index === 2 ? ['task-1', 'task-2'] : [] }),
  ),
];

const VERDICT = call('submit_review', {
  requirements: [
    {
      text: 'Add a --json flag',
      met: true,
      evidence: 'src/options.js parses it, and src/cli.js prints with formatJson.',
    },
    { text: 'Test it', met: true, evidence: 'test/cli.test.js runs the command with the flag, and parses its output.' },
  ],
  findings: [{ path: 'src/format.js', line: 1, text: 'No test covers an empty list of rows.', blocking: false }],
});

const writing = ({ path, from, to }) =>
  from === undefined
    ? call('write_file', { path, content: to })
    : [call('read_file', { path }), call('edit_file', { path, old_text: from, new_text: to })];

function teammate({ member, allMail, allResults }) {
  const hasCalled = (name) => allResults.some((result) => result.name === name);
  const [, task_id, revision] = allMail
    .map(({ content }) => /(task-\d+).*\(revision (\d+)\)/.exec(content))
    .find(Boolean);
  const { changes, result } = JOBS.find(({ owner }) => owner === member);
  if (member === 'formatter' && !allMail.some(({ from }) => from === 'user'))
    return hasCalled('send_message') ? 'I have asked.' : call('send_message', { recipient: 'user', content: QUESTION });
  if (!hasCalled('read_file')) return changes.flatMap(writing);
  const update = { task_id, expected_revision: Number(revision), action: 'complete', result, end_turn: true };
  return call('team_task_update', update);
}

function lead({ step, mail }) {
  if (step === 0)
    return [
      'Let me see how the command is put together.',
      ...['src/cli.js', 'src/format.js'].map((path) => call('read_file', { path })),
    ];
  if (step === 1) return PLAN;
  if (mail.some(({ from }) => from === 'user')) return 'Agreed. The table stays exactly as it is.';
  if (mail.some(({ content }) => content.includes('requirements met'))) return REPORT;
  return step === 2 ? 'The first two tasks are under way.' : 'The parser is done. The rest waits for your answer.';
}

export function reportedGoalScript(seen) {
  const reply = seen.member === 'lead' ? lead(seen) : seen.member.startsWith('muster.') ? VERDICT : teammate(seen);
  return [reply, usage(6000, 300)].flat();
}

export const reportedGoalOptions = {
  files,
  prepare: initRepository,
  settings: {
    'muster.defaultModel': 'scripted/model',
    'muster.permissions': 'sandbox',
    'muster.check': 'npm test',
    'muster.review': 'goal',
    'muster.prices': { 'scripted/model': { input: 3, output: 15 } },
  },
};
