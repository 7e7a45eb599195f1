import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { annCalls, openGoal, openTeam } from '../../support/stage.mjs';

const names = (tools) => tools.map(({ name }) => name);
const fieldsOf = (tools, name) => tools.find((tool) => tool.name === name).inputSchema.properties;

/** All that can lengthen a list: an editor, a lead that approves plans, and a teammate that has to submit one. */
const longest = () =>
  openTeam([{ name: 'ann' }, { name: 'bob', plan_mode_required: true }], {
    settings: { planApprover: 'lead' },
    editor: { problems: async () => [] },
  });

test.for([true, false])('with inSession %s a lead is shown at most 20 tools and a teammate 16', async (inSession) => {
  const { toolbox, team } = await longest();
  const [lead, ann, bob] = ['lead', 'ann', 'bob'].map((name) => toolbox.offeredTo(team, name, { inSession }));
  expect(lead.length).toBeLessThanOrEqual(20);
  expect(Math.max(ann.length, bob.length)).toBeLessThanOrEqual(16);
  const undescribed = [...lead, ...ann, ...bob].flatMap(({ name, inputSchema }) =>
    Object.entries(inputSchema.properties).flatMap(([field, { description }]) =>
      description ? [] : `${name}.${field}`,
    ),
  );
  expect(undescribed).toEqual([]);
});

test('a member is shown only the fields that it may use', async () => {
  const { toolbox, team } = await openTeam();
  const [lead, ann] = ['lead', 'ann'].map((name) => toolbox.offeredTo(team, name));
  const agent = toolbox.offeredTo(team, 'ann', { inSession: false });
  const has = (tool, field) => [lead, ann, agent].map((tools) => field in fieldsOf(tools, tool));
  expect(has('team_task_create', 'check')).toEqual([true, false, false]);
  expect(has('team_task_update', 'owner')).toEqual([true, false, false]);
  expect(has('team_task_update', 'end_turn')).toEqual([false, true, false]);
  expect(fieldsOf(ann, 'team_task_update').action.enum).not.toContain('reassign');
});

test('listSynonyms lists every tool by itself, and a tool is listed when its stand-in is turned off', async () => {
  const { toolbox, team, settings } = await openTeam();
  expect(names(toolbox.offeredTo(team, 'lead'))).not.toContain('assign_task');
  settings.disabledTools = ['team_task_create'];
  expect(names(toolbox.offeredTo(team, 'lead'))).toContain('assign_task');
  settings.listSynonyms = true;
  expect(names(toolbox.offeredTo(team, 'lead'))).toEqual(
    expect.arrayContaining(names(toolbox.callableBy(team, 'lead'))),
  );
});

test('other_tool calls a seldom-needed tool with the rights of its caller', async () => {
  const other = (name, args) => call('other_tool', { name, args });
  const stage = await annCalls([
    other('broadcast_message', ['hello']),
    other('list_teammates', null),
    other('team_shutdown'),
    other('write_file', ['a', 'b']),
    other('job_kill', ['job-1', 'job-2']),
  ]);
  expect((await stage.asked('ann')).results.map(({ output }) => output)).toEqual([
    expect.stringContaining('"to":"bob"'),
    expect.stringContaining('"members"'),
    expect.stringMatching(/^NOT_ALLOWED: team_shutdown is for the lead/),
    expect.stringMatching(/^INVALID_ARGUMENT.*from its description/),
    expect.stringMatching(/^INVALID_ARGUMENT.*job_kill takes \(job_id\)/),
  ]);
  const described = stage.toolbox.offeredTo(stage.team, 'ann').find(({ name }) => name === 'other_tool').description;
  expect(described).not.toContain('team_shutdown');
});

test('a model is not told what it has just written, and a program gets the whole view', async () => {
  const stage = await openGoal();
  const task = { subject: 'ECHO', description: 'ECHO' };
  await stage.answer(stage.planning, [
    call('team_task_create', task),
    call('team_task_update', { task_id: 'task-1', expected_revision: 1, action: 'edit', description: 'ECHO 2' }),
    call('send_message', { recipient: 'ann', content: 'ECHO', delivery: 'quiet' }),
    call('spawn_teammate', { name: 'cy', description: 'ECHO' }),
  ]);
  const { results } = await stage.asked('lead');
  expect(results[1].value).toEqual({ task: { id: 'task-1', revision: 2, status: 'pending' } });
  expect(results.filter(({ value, output }) => !value || output.includes('ECHO'))).toEqual([]);
  expect((await stage.ok('team_task_create', task)).task).toMatchObject(task);
});

test('a lead is told how to run a team, and shown the tools for it, only once it asks', async () => {
  const stage = await openGoal();
  const textOf = ({ messages }) => messages.map(({ text }) => text).join('\n');
  const first = stage.planning;
  expect(first.tools.filter((name) => /team|spawn|subagent/.test(name))).toEqual(['plan_team']);
  expect(textOf(first)).not.toContain('team_create');

  first.reply(call('plan_team'));
  const second = await stage.asked('lead');
  expect(second.tools).toEqual(expect.arrayContaining(['team_create', 'team_task_create', 'subagent']));
  expect(second.tools).not.toContain('plan_team');
  expect(second.messages.at(-1).text).toMatch(/## With a team[^]*team_create/);

  second.reply(call('list_files'));
  expect(textOf(await stage.asked('lead')).split('## With a team')).toHaveLength(2);
});
