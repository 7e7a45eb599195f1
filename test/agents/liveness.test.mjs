// What the end of an agent's process means for its member. The rules are the same for every CLI, so the quickest stands in.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { processTree } from '../../scripts/process-tree.mjs';
import { setUp } from '../support/agents/pi.mjs';
import { startAgentRig } from '../support/agents/rig.mjs';
import { scratchFolder } from '../support/rig.mjs';

const never = () => new Promise(() => {});

test('a closed terminal is stopped and a killed agent failed, with tasks freed, mail kept and the lead told once', async () => {
  const rig = await startAgentRig({ agents: { pi: setUp }, script: never });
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
