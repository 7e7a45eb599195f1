import { expect, test } from 'vitest';
import { startRig } from '../support/rig.mjs';
import { call } from '../support/script.mjs';

test('a lead staffs a team, dependent tasks run by themselves, and the goal ends with its report', async () => {
  const lead = ({ step, mail }) => {
    if (step > 0) return mail.length > 0 ? '# Report' : 'Planned.';
    return [
      call('team_create', { team_name: 'pair', members: [{ name: 'ann' }, { name: 'bob' }] }),
      call('team_task_create', { subject: 'first', owner: 'ann' }),
      call('team_task_create', { subject: 'second', owner: 'bob', blocked_by: ['task-1'] }),
    ];
  };
  const teammate = ({ member, step }) => {
    if (step > 0) return 'Done.';
    const task_id = member === 'ann' ? 'task-1' : 'task-2';
    return [
      call('run_command', { command: `echo ${member} >> order.txt` }),
      call('team_task_update', { task_id, expected_revision: 2, action: 'complete', result: `by ${member}` }),
    ];
  };
  const rig = await startRig({
    settings: { permissions: 'auto' },
    script: (seen) => (seen.member === 'lead' ? lead(seen) : teammate(seen)),
  });

  await rig.goal('do both');
  await rig.rest();

  expect(rig.team.state.goals).toEqual([{ text: 'do both', attachments: [], report: '# Report' }]);
  expect(rig.read('order.txt')).toBe('ann\nbob\n');
  expect(rig.requestsOf('bob')[0].mail[0].content).toContain('by ann');
  expect(
    rig.requests
      .map(({ member }) => member)
      .sort()
      .join(),
  ).toBe('ann,ann,bob,bob,lead,lead,lead');
});
