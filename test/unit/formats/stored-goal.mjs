// The goal that the stored teams were given: the project, and a model that does the work before and after the upgrade.
import { call } from '../../support/script.mjs';

export const COMMITTED = {
  '.gitignore': '.env\n',
  'a.txt': 'old a\n',
  'b.txt': 'old b\n',
  'c.txt': 'old c\n',
  'draft.txt': 'draft\n',
  'list.txt': '1\n2\n3\n4\n5\n',
  'obsolete.txt': 'obsolete\n',
};

export const UNCOMMITTED = {
  '.env': 'ignored\n',
  'list.txt': '1\n2\n3\n4\nmine\n',
  'staged.txt': 'staged\n',
  'untracked.txt': 'untracked\n',
};

export const COMMANDS = { setup: 'echo made > artefact', check: 'test -e artefact -a -s list.txt', copyFiles: [] };

export const REPORT = 'All three tasks are done.';

/** The commands of each task. */
const WORK = {
  'task-1': [
    'for name in a b c; do echo new $name > $name.txt; done; echo added > added.txt; rm obsolete.txt',
    `list=$(sed 's/1/one/' list.txt); echo "$list" > list.txt`,
  ],
  'task-2': ['cat draft.txt', 'echo begun >> draft.txt; echo sketch > sketch.txt', 'echo finished >> draft.txt'],
  'task-3': ['cat a.txt b.txt c.txt draft.txt sketch.txt > summary.txt'],
};

const PLAN = [
  call('team_create', { team_name: 'crew', members: [{ name: 'ann' }, { name: 'bob' }] }),
  [
    call('team_task_create', { subject: 'Renew the files', owner: 'ann' }),
    call('team_task_create', { subject: 'Finish the draft', owner: 'bob' }),
    call('team_task_create', { subject: 'Sum up', owner: 'ann', blocked_by: ['task-1', 'task-2'] }),
  ],
];

/** A script, given the team's state. It never repeats a command that succeeded, so work that Muster loses stays lost. */
export function nextReply(state, { member, step, allResults }) {
  const tasks = [...state.tasks.values()];
  if (member === 'lead')
    return PLAN[step] ?? (tasks.every(({ status }) => status === 'completed') ? REPORT : 'Waiting.');
  const task = tasks.find(({ owner, status }) => owner === member && status === 'in_progress');
  if (!task) return 'Done.';
  const done = allResults.filter(({ output }) => output.includes('[exit code 0]')).map(({ input }) => input.command);
  const command = WORK[task.id].find((wanted) => !done.includes(wanted));
  if (command) return call('run_command', { command });
  return call('team_task_update', { task_id: task.id, expected_revision: task.revision, action: 'complete' });
}
