import { expect, test } from 'vitest';
import { answerApproval } from '../../../src/team/members/approvals';
import { requestHosts } from '../../../src/team/members/host-requests';
import { pause } from '../../../src/team/budget';
import { startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { notebook } from '../merging/workshop.mjs';

async function commandWithHook(settings, script) {
  const log = notebook();
  const hooks = { needsUser: `cat >> ${log.path}` };
  const rig = await startRig({ runner: 'command', settings: { hooks, ...settings }, script });
  await rig.goal('work');
  return { rig, heard: () => log.lines().map((line) => JSON.parse(line)) };
}

test('the hook runs once for each thing that begins to wait, whoever runs the team next', async () => {
  const { rig, heard } = await commandWithHook({}, ({ step }) => call('run_command', { command: `touch ${step}` }));
  const { id } = rig.team;
  await rig.until(({ approvals }) => approvals.size > 0);
  await rig.team.commit('user', (change) => pause(change, { cause: 'user' }));
  const next = await rig.restart();
  expect(heard()).toMatchObject([
    {
      event: 'needsUser',
      team: { id },
      waiting: { kind: 'approval', member: 'lead', text: 'lead asks for approval: touch 0' },
    },
  ]);

  const team = await next.teams.reopen(id);
  const [first] = team.state.approvals.values();
  await team.commit('user', (change) => {
    change.emit({ type: 'team-resumed' });
    answerApproval(change, first.id, true);
  });
  await next.until(({ approvals }) => approvals.size > 0);
  await next.teams.close();

  expect(heard().map(({ waiting }) => waiting.text.slice(-7))).toEqual(['touch 0', 'touch 1']);
});

test('the hosts of one question are one thing that waits', async () => {
  const { rig, heard } = await commandWithHook({}, () => call('run_command', { command: 'touch a' }));
  await rig.until(({ approvals }) => approvals.size > 0);
  for (const hosts of [['a.test', 'b.test'], ['c.test']])
    await rig.team.commit('muster', (change) =>
      requestHosts(change, { member: 'muster', purpose: 'the setup' }, hosts),
    );
  await rig.team.integration.hooksFinished();

  expect(heard().slice(1)).toMatchObject([
    { waiting: { kind: 'approval', text: 'muster asks to reach a.test, b.test' } },
  ]);
});

test('the hook runs although what it tells of is a pause', async () => {
  const { rig, heard } = await commandWithHook({ budget: { requests: 1 } }, () => call('list_teammates'));
  await rig.until(({ pause }) => pause);

  await expect.poll(heard).toMatchObject([{ waiting: { kind: 'paused', text: 'The team has spent its budget.' } }]);
});
