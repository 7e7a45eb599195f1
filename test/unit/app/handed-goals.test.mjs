// What an agent in Chat can and cannot do through the contributed tools.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../../scripts/project.mjs';
import { handedGoalStatus, startHandedGoal } from '../../../src/app/handed-goals';
import { contributedTools } from '../../../src/tools/contributed';
import { outsideCaller } from '../../../src/tools/outside-caller';
import { call } from '../../support/script.mjs';
import { openStage, openTeam } from '../../support/stage.mjs';

const statusOf = ({ muster }, input, signal = new AbortController().signal) => handedGoalStatus(muster, input, signal);

test('a handed goal gets a team of its own, which is followed until it needs the user or is done', async () => {
  const stage = await openStage();
  const { team } = await startHandedGoal(stage.muster, { goal: 'first' });
  expect(await statusOf(stage, { team, wait_seconds: 0 })).toMatchObject({ status: 'running' });
  expect(await statusOf(stage, { team }, AbortSignal.abort())).toMatchObject({ status: 'running' });

  const following = statusOf(stage, { team });
  (await stage.asked('lead')).reply(call('run_command', { command: 'touch made' }));
  expect(await following).toMatchObject({ status: 'waiting', waiting: [{ kind: 'approval' }] });

  const second = await startHandedGoal(stage.muster, { goal: 'Yes, allow it.' });
  (await stage.asked('lead')).reply('Nothing to do.');
  expect(await statusOf(stage, { team: second.team })).toMatchObject({ status: 'done', report: 'Nothing to do.' });
  expect(await statusOf(stage, { team })).toMatchObject({ status: 'waiting' });

  await expect(startHandedGoal(stage.muster, { goal: 'more', team })).rejects.toThrow('"team"');
  await expect(statusOf(stage, { team: 'none' })).rejects.toThrow('There is no team with the id');
});

test('no contributed tool answers a request, a plan or a question that waits for the user', async () => {
  const names = ['ann', 'bob', 'cy'];
  const stage = await openTeam(
    names.map((name) => ({ name, prompt: 'go', plan_mode_required: name === 'bob' })),
    {
      settings: { planApprover: 'user' },
    },
  );
  await stage.say('ann', call('run_command', { command: 'touch made' }));
  await stage.say('bob', call('submit_plan', { plan: 'Rewrite it all.' }));
  await stage.say('cy', call('send_message', { recipient: 'user', content: 'Which one?' }));
  const waiting = () => stage.needs().filter(({ kind }) => kind === 'approval' || kind === 'question');
  await stage.until(() => waiting().length === 3);
  const before = structuredClone(
    waiting().map(({ approval, message }) => [approval?.id, approval?.answer, message?.id]),
  );
  const question = waiting().find(({ message }) => message).message.id;

  const callTool = outsideCaller(stage.muster.open, stage.muster.toolbox, 'agent-mode');
  const succeeded = new Set();
  // Those that stop work take a request back, which the user confirms. The others would wait for members.
  const tools = contributedTools(stage.muster.builtInTools)
    .map(({ tool }) => tool)
    .filter(({ name, effect }) => !['stops-work', 'waits'].includes(effect) && !/^(subagent|team_create)/.test(name));
  for (const { name, inputSchema } of tools)
    for (const member of [...names, 'user']) {
      const values = {
        action: 'approve',
        reply_to: question,
        content: 'Yes.',
        message: 'Yes.',
        text: 'Yes.',
        subject: 'Yes.',
      };
      for (const field of ['recipient', 'target', 'agent_name', 'name']) values[field] = member;
      const input = Object.fromEntries(Object.entries(values).filter(([field]) => field in inputSchema.properties));
      if ((await callTool(name, input)).ok) succeeded.add(name);
    }
  expect([...succeeded]).toEqual(expect.arrayContaining(['send_message', 'broadcast_message', 'read_inbox']));
  expect(waiting().map(({ approval, message }) => [approval?.id, approval?.answer, message?.id])).toEqual(
    expect.arrayContaining(before),
  );
});

test('the skill teaches the commands that start and read, and no option that applies or grants', () => {
  const [{ path }] = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).contributes.chatSkills;
  const skill = readFileSync(join(root, path), 'utf8');
  const all = (pattern) => [...new Set(skill.match(pattern))].sort();
  expect(skill).toMatch(new RegExp(`^---\nname: ${path.split('/').at(-2)}\ndescription: .{1,1024}\n---\n`));
  expect(all(/(?<=`muster )\w+/g)).toEqual(['diff', 'log', 'run', 'status']);
  expect(all(/(?<=[ `]--)\w[\w-]+/g)).toEqual(['detach', 'file', 'follow', 'json', 'model', 'name-only', 'team']);
});
