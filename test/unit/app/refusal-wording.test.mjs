// A refusal that reaches the user names no tool, field or revision, and does not speak of them in the third person.
import { expect, test } from 'vitest';
import * as members from '../../../src/app/user-actions/members';
import { addTask, updateTask } from '../../../src/app/user-actions/tasks';
import { createTeam, giveGoal } from '../../../src/app/user-actions/teams';
import { openTeam } from '../../support/stage.mjs';

const FOR_A_MODEL = /[a-z]_[a-z]|revision|the user|\bclaim|\bspawn|\bcall\b|\byou (are|have no|already)|header/i;

test('no action of the user is refused in words for a model', async () => {
  const files = {
    '.muster/teams/broken.yaml': 'members: [',
    '.muster/teams/slip.yaml': 'members:\n  - { name: ann, role: testr }\n',
    '.claude/agents/tester.md': '---\nname: tester\ndescription: Tests.\n---\nTest.\n',
  };
  const stage = await openTeam(['ann', 'bob'], { files });
  const { muster, team } = stage;
  const waiting = await stage.add({});
  const blocked = await stage.add({ blocked_by: [waiting.id] });
  await stage.stop('bob');
  const update = (task, action, owner) => () => updateTask(muster, team, task, { action, owner });
  const send =
    (...what) =>
    () =>
      members.sendMessage(muster, team, ...what);
  const actions = {
    'has changed meanwhile': update({ ...waiting, revision: 7 }, 'delete'),
    'Assign it first': update(waiting, 'complete'),
    'only while it is completed': update(waiting, 'reopen'),
    'is needed by': update(waiting, 'delete'),
    'waits for task-1': update(blocked, 'complete'),
    'Bring it back': update(waiting, 'reassign', 'bob'),
    'no member named "cy"': update(waiting, 'reassign', 'cy'),
    'no task': update({ id: 'task-9', revision: 1 }, 'delete'),
    'The subject must not be empty': () => addTask(muster, team, ' '),
    'The content must not be empty': send('ann', ' '),
    'over 256 KiB': send('ann', 'x'.repeat(300_000)),
    'to yourself': send('user', 'Hello.'),
    'that this replies to': send('ann', 'Yes.', { replyTo: 'message-99' }),
    'must not be empty': () => members.broadcast(muster, team, ''),
    'already on the team': () => members.spawnTeammate(muster, team, 'ann', ''),
    'cannot be a name': () => members.spawnTeammate(muster, team, '!?', ''),
    'is reserved': () => members.spawnTeammate(muster, team, 'user', ''),
    'no host named': () => members.spawnTeammate(muster, team, 'cy', '', { host: 'none' }),
    'is not a teammate': () => members.stopTeammate(muster, team, 'lead'),
    'no job': () => members.killJob(muster, team, 'job-9'),
    'The job id is required': () => members.killJob(muster, team, undefined),
    'The team name must not be empty': () => createTeam(muster, ' '),
    'Fix the file and try again': () => giveGoal(muster, { text: 'Go.', template: 'broken' }),
    'Fix the template': () => giveGoal(muster, { text: 'Go.', template: 'slip' }),
  };
  for (const [cause, action] of Object.entries(actions)) {
    const message = await action().then(
      () => 'It was not refused.',
      (error) => error.message,
    );
    expect.soft(message).toContain(cause);
    expect.soft(message).not.toMatch(FOR_A_MODEL);
  }

  const stale = { ...stage.change(waiting.id, 'delete'), expected_revision: 7 };
  expect((await stage.refused('team_task_update', stale)).message).toContain('repeat it with revision 1');
});
