// The lead's turn in the tour. See script.mjs for how a turn is written.
import { call } from '../test/support/script.mjs';
import { isError, judgeCommand } from './outcomes.mjs';
import { GOAL, JOBS, pathsOf } from './plan.mjs';

const TESTS = 'npm test';
const SIGNATURE = 'Written by the scripted tour, not by a language model. The edits and commands were real.';

const ONLY_ONE_GOAL =
  `I am a script, not a language model, and I know only one goal: "${GOAL}". ` +
  'For any other, start a new team on a real model.';

const lettersOf = (text) => text.toLowerCase().replace(/[^a-z]/g, '');
const paragraphs = (...parts) => parts.filter(Boolean).join('\n\n');

export function* leadTurn(mail) {
  const request = mail.findLast(({ from }) => from === 'user');
  if (!request) return yield* report();
  return lettersOf(request.content) === lettersOf(GOAL) ? yield* staff() : ONLY_ONE_GOAL;
}

function* staff() {
  const [command, test] = yield [
    'I will look at the command and its tests first.',
    call('read_file', { path: 'src/cli.js' }),
    call('read_file', { path: 'test/cli.test.js' }),
  ];
  if (isError(command) || !test.output.includes("tally('notes.txt')"))
    return "I am a script, and this is not the tour's sample project. Run `npm start` in Muster's folder for a new copy.";

  yield ['Parsing and formatting are in different files, so they can go on side by side.', call('plan_team')];
  const [created] = yield [
    'Each part gets a teammate.',
    call('team_create', { team_name: 'json-flag', members: JOBS.map(({ owner, role }) => ({ name: owner, role })) }),
  ];
  if (created.output.startsWith('TEAM_ACTIVE')) return yield* report();
  if (isError(created)) return `I could not staff the team. ${created.output}`;

  const first = yield [
    'Two tasks can start now.',
    ...JOBS.filter((job) => !job.needsTheOthers).map((job) => task(job)),
  ];
  const blockers = first.map(({ value }) => value?.task.id);
  const last = yield [
    'The third needs both.',
    ...JOBS.filter((job) => job.needsTheOthers).map((job) => task(job, blockers)),
  ];
  const refused = [...first, ...last].find(isError);
  if (refused) return `I could not put all the work on the board. ${refused.output}`;
  return 'parser and formatter work side by side, and integrator starts when both are done. Then I will run the tests.';
}

const task = (job, blocked_by) =>
  call('team_task_create', {
    subject: job.subject,
    description: job.description,
    owner: job.owner,
    write_scopes: pathsOf(job),
    blocked_by,
  });

function* report() {
  const [board] = yield ['I will check the board.', call('team_task_list')];
  if (isError(board)) return `I could not read the board. ${board.output}`;
  const { tasks } = board.value;
  const work = tasks
    .map(({ subject, status, owner, result }) =>
      status === 'completed' ? `- **${subject}** (${owner}): ${result}` : `- **${subject}**: not done.`,
    )
    .join('\n');
  if (tasks.some(({ status }) => status !== 'completed')) {
    const next = "The teammates' mail has the reasons. To start again, give the goal to a new team.";
    return paragraphs('## `--json` is not finished', work, next, SIGNATURE);
  }

  const [ran] = yield ['No task is open. I will run all the tests.', call('run_command', { command: TESTS })];
  const { passed, summary } = judgeCommand(TESTS, ran);
  const heading = passed ? 'is added and tested' : passed === false ? 'fails its tests' : 'is unchecked';
  const totals = ran.output.match(/^(#|ℹ) (tests|pass|fail) \d+$/gm);
  return paragraphs(
    `## \`--json\` ${heading}`,
    work,
    summary,
    totals && ['```text', ...totals, '```'].join('\n'),
    !passed && 'Send the goal again, and I will run the tests once more.',
    SIGNATURE,
  );
}
