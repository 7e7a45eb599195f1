// A teammate's turn in the tour. See script.mjs for how a turn is written.
import { call } from '../test/support/script.mjs';
import { isError, isUnknown, judgeCommand } from './outcomes.mjs';
import { JOBS, pathsOf } from './plan.mjs';

const TASK_STARTED = /^(task-\d+) is yours and has started \(revision (\d+)\): (.*)/;

export function* teammateTurn(member, mail) {
  const [, id, revision, subject] = mail.map(({ content }) => TASK_STARTED.exec(content)).find(Boolean) ?? [];
  if (!id) return 'Your message arrived, but I am a script and cannot act on it. I know only my task in the tour.';

  const update = (fields) => call('team_task_update', { task_id: id, expected_revision: Number(revision), ...fields });
  const job = JOBS.find((one) => one.subject === subject && one.owner === member);
  const { problem, result } = job ? yield* work(job) : { problem: 'It is not in my script.' };
  if (problem) {
    const content = `I could not finish ${id}. ${problem}`;
    yield [
      content,
      call('send_message', { recipient: 'lead', content, delivery: 'quiet' }),
      update({ action: 'release' }),
    ];
    return `I have given ${id} back.`;
  }
  const [completed] = yield [result, update({ action: 'complete', result })];
  return isError(completed) ? `I could not complete ${id}. ${completed.output}` : `${id} is done.`;
}

function* work(job) {
  const problem = yield* edit(job);
  if (problem) return { problem };
  const [, ran] = yield [
    `The change is in. I will tell ${job.mail.recipient}, and run its test.`,
    call('send_message', { ...job.mail, delivery: 'quiet' }),
    call('run_command', { command: job.check }),
  ];
  const { passed, summary } = judgeCommand(job.check, ran);
  return passed === false ? { problem: summary } : { result: `${job.result} ${summary}` };
}

/** Makes the changes that the files still lack. Returns what stopped it, if anything did. */
function* edit(job) {
  const existing = pathsOf({ changes: job.changes.filter(({ from }) => from) });
  let paths = existing;
  let opening = `I will read ${existing.join(' and ')} first.`;
  for (;;) {
    const reads = yield [opening, ...paths.map((path) => call('read_file', { path }))];
    const textOf = (path) => reads[paths.indexOf(path)]?.output.replace(/^\d+\t/gm, '').concat('\n');
    const lacking = job.changes.filter(({ path, to }) => !textOf(path)?.includes(to));
    if (lacking.length === 0) return undefined;

    const edits = yield [
      `Now the changes to ${pathsOf({ changes: lacking }).join(' and ')}.`,
      ...lacking.map(({ path, from, to }) =>
        from ? call('edit_file', { path, old_text: from, new_text: to }) : call('write_file', { path, content: to }),
      ),
    ];
    const failed = edits.find((result) => isError(result) && !isUnknown(result));
    if (failed) return `${failed.input.path} was not changed. ${failed.output}`;
    if (!edits.some(isUnknown)) return undefined;
    paths = pathsOf(job);
    opening = 'An edit was cut off. I will look at what it did before I go on.';
  }
}
