// The scripts that a host runs. They keep no state, so they go on wherever a kill left them.
import { call } from '../../support/script.mjs';

export const TEAMMATES = ['ann', 'bob', 'cy'];
export const ROUNDS = 10;
export const peerOf = (name) => TEAMMATES[(TEAMMATES.indexOf(name) + 1) % TEAMMATES.length];

function lead({ step }) {
  if (step > 0) return '# Report';
  return [
    call('team_create', { team_name: 'crew', members: TEAMMATES.map((name) => ({ name })) }),
    call('team_task_create', { subject: 'first', owner: 'ann' }),
    call('team_task_create', { subject: 'second', owner: 'bob' }),
    call('team_task_create', { subject: 'last', owner: 'cy', blocked_by: ['task-1', 'task-2'] }),
  ];
}

function teammate({ member, step }) {
  const mark = `${member}-${step}`;
  const task_id = `task-${TEAMMATES.indexOf(member) + 1}`;
  if (step > ROUNDS) return 'Done.';
  if (step === ROUNDS) return call('team_task_update', { task_id, expected_revision: 2, action: 'complete' });
  return [
    call('run_command', { command: `echo began ${mark} >> log; sleep 0.02; echo ended ${mark} >> log` }),
    call('send_message', { recipient: peerOf(member), content: mark, delivery: 'quiet' }),
    call('write_file', { path: `out/${mark}`, content: mark.repeat(1000) }),
  ];
}

const family = (file) =>
  `sleep 300 & a=$!; (trap "" TERM; exec sleep 300) & echo $$ $a $! > list-${file}; mv list-${file} ${file}; wait`;

export const scripts = {
  busy: (seen) => (seen.member === 'lead' ? lead(seen) : teammate(seen)),
  hanging: ({ step }) =>
    step > 0
      ? 'Done.'
      : [
          call('run_command', { command: family('job'), run_in_background: true }),
          call('run_command', { command: family('call') }),
        ],
};
