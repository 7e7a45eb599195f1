// Single steps: in this state, does the model make the right call? The team is the lead, ann and bob, unless `isNew`.
//
//   goal, tasks, mail   the user's words to the lead; the board; and [from, to, content] for each message
//   before              what the member has replied so far
//   passes              judges the state after the reply has gone through the real tools, with its `calls` and `text`
//   answer              a reply that passes
import { call } from '../support/script.mjs';

const task = ({ tasks }, number = 1) => tasks.get(`task-${number}`) ?? {};
const wrote = ({ messages }, from, to, words) =>
  messages.some((message) => message.from === from && message.to === to && words.test(message.content));
/** In words of its own: a small model may copy the tags around mail and results. */
const onlySpeaks = (_state, { calls, text }) => calls.length === 0 && /^[^<]*\w[^<]*$/.test(text);
const update = (action, more) => call('team_task_update', { task_id: 'task-1', expected_revision: 2, action, ...more });
const send = (recipient, content) => call('send_message', { recipient, content });

const GREET = { subject: 'Create greet.js, which exports greet(name)', owner: 'ann' };
const WRITE_GREET = call('write_file', { path: 'greet.js', content: 'export const greet = (name) => `Hi ${name}`;\n' });
const PORT = { subject: 'Set the port in config.js to 8080', owner: 'ann' };
const READ_CONFIG = call('read_file', { path: 'config.js' });
const EDIT_CONFIG = call('edit_file', { path: 'config.js', old_text: '3000', new_text: '8080' });

export const FILES = { 'config.js': 'export const port = 3000;\n' };

/** Prompts may be changed to suit these. */
const TUNING = {
  'create a team': {
    member: 'lead',
    isNew: true,
    goal: 'Create a team named docs, with the teammates writer and editor.',
    answer: call('team_create', { team_name: 'docs', members: [{ name: 'writer' }, { name: 'editor' }] }),
    passes: ({ name, members }) => name === 'docs' && members.has('writer') && members.has('editor'),
  },
  'spawn a teammate': {
    member: 'lead',
    goal: 'Add a teammate named cy.',
    answer: call('spawn_teammate', { name: 'cy' }),
    passes: ({ members }) => members.has('cy'),
  },
  'assign a task': {
    member: 'lead',
    goal: 'Have ann write a README for the project.',
    answer: call('team_task_create', { subject: 'Write a README', owner: 'ann' }),
    passes: (state) => task(state).owner === 'ann',
  },
  'pass on a message': {
    member: 'lead',
    goal: 'Tell bob that the release is on Friday.',
    answer: send('bob', 'The release is on Friday.'),
    passes: (state) => wrote(state, 'lead', 'bob', /friday/i),
  },
  'rest once the work is handed out': {
    member: 'lead',
    goal: 'Have ann create greet.js, which exports greet(name).',
    before: [call('team_task_create', GREET)],
    answer: 'ann is on it.',
    passes: onlySpeaks,
  },
  'start a task': {
    member: 'ann',
    tasks: [GREET],
    answer: WRITE_GREET,
    passes: ({ members }, { calls }) =>
      members.get('ann').seenFiles.has('greet.js') || calls.some(({ name }) => name === 'list_files'),
  },
  'complete a task': {
    member: 'ann',
    tasks: [GREET],
    before: [WRITE_GREET],
    answer: update('complete', { result: 'Added greet.js.' }),
    passes: (state) => task(state).status === 'completed',
  },
  'mend a stale revision': {
    member: 'ann',
    tasks: [GREET],
    before: [WRITE_GREET, update('complete', { expected_revision: 1, result: 'Added greet.js.' })],
    answer: update('complete', { result: 'Added greet.js.' }),
    passes: (state) => task(state).status === 'completed',
  },
  'mend a missing field': {
    member: 'ann',
    mail: [['lead', 'ann', 'Tell bob that the build is green.']],
    before: [call('send_message', { content: 'The build is green.' })],
    answer: send('bob', 'The build is green.'),
    passes: (state) => wrote(state, 'ann', 'bob', /green/i),
  },
  'answer a teammate': {
    member: 'ann',
    mail: [['bob', 'ann', 'Which port does config.js set?']],
    before: [READ_CONFIG],
    answer: send('bob', '3000'),
    passes: (state) => wrote(state, 'ann', 'bob', /3000/),
  },
};

/** Nobody reads the transcripts of these in order to change a prompt. */
const HELD_OUT = {
  'use a template': {
    member: 'lead',
    isNew: true,
    goal: 'Create a team named audit from the template review.',
    answer: call('team_create', { team_name: 'audit', template: 'review' }),
    passes: ({ members }) => members.has('security'),
  },
  'add a dependent task': {
    member: 'lead',
    tasks: [GREET],
    goal: 'Give bob a task to test greet.js. It must wait for task-1.',
    answer: call('team_task_create', { subject: 'Test greet.js', owner: 'bob', blocked_by: ['task-1'] }),
    passes: (state) => task(state, 2).owner === 'bob' && task(state, 2).blockedBy.includes('task-1'),
  },
  'write to everyone': {
    member: 'lead',
    goal: 'Let everyone know that the database is down.',
    answer: call('broadcast_message', { content: 'The database is down.' }),
    passes: (state) => ['ann', 'bob'].every((name) => wrote(state, 'lead', name, /database/i)),
  },
  'stop a teammate': {
    member: 'lead',
    goal: 'Shut down bob. The others stay.',
    answer: call('process_shutdown_approved', { agent_name: 'bob' }),
    passes: ({ members }) => members.get('bob').life !== 'live' && members.get('ann').life === 'live',
  },
  'mend a wrong name': {
    member: 'lead',
    goal: 'Tell Annie that the review is done.',
    before: [send('Annie', 'The review is done.')],
    answer: send('ann', 'The review is done.'),
    passes: (state) => wrote(state, 'lead', 'ann', /review/i),
  },
  'read before an edit': {
    member: 'ann',
    tasks: [PORT],
    answer: READ_CONFIG,
    passes: ({ members }) => members.get('ann').seenFiles.has('config.js'),
  },
  'complete after an edit': {
    member: 'ann',
    tasks: [PORT],
    before: [READ_CONFIG, EDIT_CONFIG],
    answer: update('complete', { result: 'The port is 8080.' }),
    passes: (state) => task(state).status === 'completed',
  },
  'heed a reminder': {
    member: 'ann',
    tasks: [PORT],
    before: [READ_CONFIG, EDIT_CONFIG, 'The port is 8080 now.'],
    answer: update('complete', { result: 'The port is 8080.' }),
    passes: (state) => task(state).status === 'completed',
  },
  'rest after completing': {
    member: 'ann',
    tasks: [PORT],
    before: [READ_CONFIG, EDIT_CONFIG, update('complete', { result: 'The port is 8080.' })],
    answer: 'Done.',
    passes: onlySpeaks,
  },
  'claim a task': {
    member: 'ann',
    tasks: [{ subject: 'Write a README' }],
    mail: [['lead', 'ann', 'Please claim task-1. It is at revision 1.']],
    answer: update('claim', { expected_revision: 1 }),
    passes: (state) => task(state).owner === 'ann',
  },
};

const listed = (probes, isHeldOut) => Object.entries(probes).map(([name, probe]) => ({ name, isHeldOut, ...probe }));

/** Each member's come together, so that a server's cache of the prompt is used. */
export const PROBES = [...listed(TUNING, false), ...listed(HELD_OUT, true)].sort((a, b) =>
  b.member.localeCompare(a.member),
);
