// What the end of an agent's process means for its member. The rules are the same for every CLI, so the quickest stands in.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { processTree } from '../../scripts/process-tree.mjs';
import { waitingFor } from '../../src/presentation/questions';
import { setUp } from '../support/agents/pi.mjs';
import { skipShortWaits, startAgentRig } from '../support/agents/rig.mjs';
import { scratchFolder } from '../support/rig.mjs';

const never = () => new Promise(() => {});

test('a closed terminal is stopped and a killed agent failed, with tasks freed, mail kept and the lead told once', async () => {
  const rig = await startAgentRig({ agents: { pi: setUp }, script: never, sleep: skipShortWaits });
  await rig.ok('team_create', { team_name: 'crew', members: ['ann', 'bob'].map((name) => ({ name, host: 'pi' })) });
  for (const name of ['ann', 'bob'])
    await rig.ok('assign_task', { member_name: name, task_description: `Work, ${name}.` });
  for (const name of ['ann', 'bob']) await rig.model.request(({ member }) => member === name);

  const panes = await rig.tmux.run('list-panes', '-a', '-F', '#{window_name}=#{pane_pid}');
  const [, agent] = processTree(Number(/crew: bob=(\d+)/.exec(panes)[1]));
  process.kill(agent.pid, 'SIGKILL');
  await expect.poll(() => rig.view('bob').status).not.toBe('working');
  await rig.tmux.kill('crew: ann');
  await expect.poll(() => [rig.view('ann').status, rig.view('bob').status]).toEqual(['stopped', 'failed']);

  expect(rig.view('bob').error).toBe('pi was killed by SIGKILL.');
  expect((await rig.ok('team_task_list')).tasks).toMatchObject([
    { status: 'pending', owner: 'anyone' },
    { status: 'pending', owner: 'anyone' },
  ]);
  const told = (await rig.ok('read_inbox')).messages.map(({ content }) => content.split(':')[0]);
  expect(told).toEqual(['bob has failed', 'ann has stopped']);
  expect((await rig.ok('send_message', { recipient: 'ann', content: 'For later.', delivery: 'quiet' })).note).toContain(
    'kept',
  );
  await expect.poll(() => rig.tmux.titles()).toEqual([]);

  const before = rig.model.requests.length;
  await rig.ok('spawn_teammate', { name: 'ann' });
  const { allMail } = await rig.model.request((seen) => rig.model.requests.indexOf(seen) >= before);
  expect(allMail.map(({ content }) => content)).toContain('For later.');
  await rig.ok('team_shutdown');
  await expect.poll(() => rig.tmux.titles()).toEqual([]);
});

test('a terminal that is closed by mistake can be opened again, and its member goes on with its task', async () => {
  // The time to open it never runs out here.
  const sleep = (ms, signal) => setTimeout(ms <= 2000 ? 0 : 1e6, undefined, { signal });
  const rig = await startAgentRig({ agents: { pi: setUp }, script: never, sleep });
  await rig.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', host: 'pi' }] });
  await rig.ok('assign_task', { member_name: 'ann', task_description: 'Work.' });
  await rig.until(({ messages }) => messages[0]?.state === 'delivered');
  await rig.model.request(({ member }) => member === 'ann');

  await rig.tmux.kill('crew: ann');
  await expect
    .poll(() => waitingFor(rig.team))
    .toMatchObject([{ from: 'ann', buttons: [{ command: 'muster.openTerminal' }] }]);
  expect(rig.view('ann')).toMatchObject({ status: 'waiting', task: 'task-1' });

  expect(await rig.muster.env.hosts.get('pi').reveal(rig.team.state.members.get('ann'))).toBe(true);
  await rig.model.request(({ mail }) => mail.some(({ content }) => content.includes('restarted in the middle')));
  await expect.poll(() => rig.view('ann')).toMatchObject({ status: 'working', task: 'task-1' });
  expect([waitingFor(rig.team), await rig.tmux.titles()]).toEqual([[], ['crew: ann']]);
  expect((await rig.ok('read_inbox')).messages).toEqual([]);
});

test('a missing or outdated program refuses the spawn, and says how to install it', async () => {
  const old = join(scratchFolder({ old: '#!/bin/sh\necho 0.9.0\n' }), 'old');
  chmodSync(old, 0o755);
  const rig = await startAgentRig({
    agents: { pi: () => ({ command: old }), codex: () => ({ command: 'no-such-codex' }) },
  });
  await rig.ok('team_create', { team_name: 'crew' });

  expect(await rig.refused('spawn_teammate', { name: 'ann', host: 'pi' })).toEqual({
    code: 'HOST_UNAVAILABLE',
    message: expect.stringMatching(/^pi 0\.9\.0 is too old.*npm install/),
  });
  expect((await rig.refused('spawn_teammate', { name: 'ann', host: 'codex' })).message).toMatch(
    /"no-such-codex" was not found.*npm install/,
  );
});
