import { expect, test } from 'vitest';
import { call, openEditor } from '../support/editor/index.mjs';
import { initRepository } from '../support/repository.mjs';

const NOTE = 'The check needs <b>no</b> network.';

function script({ member, step }) {
  if (member === 'ann') {
    return [
      call('write_file', { path: 'a.txt', content: 'team\n' }),
      call('team_task_update', { task_id: 'task-1', expected_revision: 2, action: 'complete', end_turn: true }),
    ];
  }
  if (step > 0) return 'The report.';
  return [
    call('team_create', { team_name: 'crew', members: [{ name: 'ann' }] }),
    call('team_note', { text: NOTE }),
    call('team_task_create', { subject: 'Change a.txt', owner: 'ann', files: ['a.txt'] }),
    call('end_turn', { status: 'ann is on it.' }),
  ];
}

test('a goal with a team takes three requests, and Chat shows the note, the status and one report', async () => {
  const editor = await openEditor({
    files: { 'a.txt': 'a\n' },
    prepare: initRepository,
    script,
    settings: {
      'muster.setup': 'true',
      'muster.check': 'cat a.txt',
      'muster.review': 'off',
      'muster.permissions': 'edit',
    },
  });
  await editor.palette('Muster: Show Team');
  await editor.chat('@team change a.txt');
  const reply = await editor.finishedReply();
  expect([NOTE, 'ann is on it.', 'The report.'].map((text) => reply.split(text).length - 1)).toEqual([1, 1, 1]);
  const { requests } = editor.model;
  expect(requests.map(({ member }) => member)).toEqual(['lead', 'ann', 'lead']);
  expect(requests[2].mail.at(-1).content).toContain('The check passed: cat a.txt\n\nteam');
});
