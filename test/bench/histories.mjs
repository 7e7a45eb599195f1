// The stored teams that are measured. The engine writes them itself, as it would in use.
import { call } from '../support/script.mjs';
import { writeFiles } from '../support/repository.mjs';
import { createCrew, storeMail, teammate, TEAMMATES, textOf, valueOf } from './crew.mjs';
import { inWindow, nameIn } from './window.mjs';

const STEPS_A_TASK = 12;

/** `size` messages, each a record of its own. */
export const writeMailHistory = ({ scratch, storage, size }) =>
  inWindow({ scratch, storage }, async ({ callTool }) => {
    await createCrew(callTool);
    await storeMail(callTool, size);
  });

/** At least `size` events of teammates at work: tasks, requests, replies, tool calls, mail and compactions. */
export function writeWorkHistory({ scratch, storage, size }) {
  const steps = new Map();
  let team;

  function answer(request) {
    if (request.tools.length === 0) return textOf(0, 1000);
    const name = nameIn(request);
    const task = [...team.state.startedTasks].find(({ owner }) => owner === name);
    if (!task) return 'Done.';
    const step = (steps.get(task) ?? 0) + 1;
    steps.set(task, step);
    const { id: task_id, revision: expected_revision } = task;
    if (step === STEPS_A_TASK)
      return call('team_task_update', { task_id, expected_revision, action: 'complete', result: textOf(step) });
    return [
      textOf(step, 80),
      call('read_file', { path: 'notes.txt' }),
      call('write_todos', { todos: [{ content: `Step ${step}`, status: 'in_progress' }] }),
      call('send_message', {
        recipient: teammate(TEAMMATES.indexOf(name) + 1),
        content: textOf(step),
        delivery: 'quiet',
      }),
    ];
  }

  const options = { model: { maxInputTokens: 32_000 }, settings: { maxExchanges: Infinity } };
  return inWindow({ scratch, storage, answer, ...options }, async ({ callTool, teams, root }) => {
    writeFiles(root, { 'notes.txt': textOf(0, 500) });
    await createCrew(callTool);
    team = teams.current;
    let events = 0;
    team.onCommit((committed) => (events += committed.length));
    while (events < size) {
      for (const owner of TEAMMATES)
        valueOf(await callTool('team_task_create', { subject: 'Work', description: textOf(events), owner }));
      await team.until(() => team.state.working.size === 0);
      if (team.state.openTasks.size > 0) throw new Error('The teammates have left a task open.');
    }
  });
}
