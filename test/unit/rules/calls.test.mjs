import { describe, expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { contents, openStage, openTeam } from '../../support/stage.mjs';

const LEAD_CALLS = [
  ['team_create', { team_name: 'mine' }],
  ['spawn_teammate', { name: 'cy' }],
  ['assign_task', { member_name: 'bob', task_description: 'work' }],
  ['followup_task', { target: 'bob', message: 'more' }],
  ['process_shutdown_approved', { agent_name: 'bob' }],
  ['team_shutdown', {}],
  ['resolve_model', { model_name: 'scripted' }],
];

describe('results', () => {
  test.for([
    ['UNKNOWN_TOOL', 'nonsense', {}, {}, /nonsense/],
    ['UNKNOWN_TOOL', 'read_file', { path: 'a' }, {}, /send_message/],
    ['INVALID_ARGUMENT', 'send_message', {}, {}, /recipient: is required/],
    ['INVALID_ARGUMENT', 'send_message', 'text', {}, /an object/],
    ['INVALID_ARGUMENT', 'send_message', { recipient: 'ann', content: ' ' }, {}, /content: must not be empty/],
    [
      'INVALID_ARGUMENT',
      'send_message',
      { recipient: 'ann', content: 'x', from: 'user' },
      {},
      /again with recipient, content \(optional: delivery,/,
    ],
    ['INVALID_ARGUMENT', 'send_message', { recipient: 'lead', content: 'x' }, {}, /someone else/],
    ['INVALID_ARGUMENT', 'send_message', { recipient: 'ann', target: 'bob', content: 'x' }, {}, /two different/],
    ['INVALID_ARGUMENT', 'wait_agent', { timeout_ms: 9999 }, {}, /timeout_ms/],
    ['INVALID_ARGUMENT', 'wait_agent', { timeout_ms: 3_600_001 }, {}, /timeout_ms/],
    ['INVALID_ARGUMENT', 'team_task_list', { limit: 101 }, {}, /limit/],
    ['INVALID_ARGUMENT', 'read_inbox', { cursor: 'next' }, {}, /nextCursor/],
    ['NOT_FOUND', 'send_message', { recipient: 'anne', content: 'x' }, {}, /lead, ann, bob/],
    ['NOT_FOUND', 'send_message', { recipient: 'anyone', content: 'x' }, {}, /lead, ann, bob/],
    ['NOT_FOUND', 'send_message', { recipient: 'ann', content: 'x', reply_to: 'msg-9' }, {}, /msg-9/],
    ['NOT_FOUND', 'list_teammates', {}, { as: 'muster' }, /lead, ann, bob/],
    ['NOT_FOUND', 'team_task_get', { task_id: 'task-1' }, {}, /board is empty/],
    ['NOT_FOUND', 'job_output', { job_id: 'job-1' }, {}, /job-1/],
    ['NOT_FOUND', 'read_goal', {}, {}, /no goal/],
    ['NO_TEAM', 'list_teammates', { team_name: 'other' }, {}, /crew/],
    ['NO_TEAM', 'list_teammates', {}, { team: 'other' }, /The ids are/],
    ['TEAM_ACTIVE', 'team_create', { team_name: 'second' }, {}, /crew/],
    ['HOST_UNAVAILABLE', 'spawn_teammate', { name: 'cy', host: 'nowhere' }, {}, /The hosts are: model/],
    ['MODEL_UNAVAILABLE', 'spawn_teammate', { name: 'cy', model: 'nonsense' }, {}, /test\/scripted/],
    ['NOT_ALLOWED', 'report', { output: 'x' }, {}, /subagents/],
    ['NOT_ALLOWED', 'process_shutdown_approved', { agent_name: 'lead' }, {}, /team_shutdown/],
  ])('%s: %s with %j and %j changes nothing and says what to do', async ([code, name, input, options, hint]) => {
    const stage = await openTeam();
    expect(await stage.refuses(code, name, input, options)).toMatch(hint);
  });

  test.for([
    ['send_message', { recipient: 'ann', content: 'x' }],
    ['process_shutdown_approved', { agent_name: 'ann' }],
    ['subagent_fork', { description: 'd', prompt: 'p' }],
    ['wait_agent', {}],
  ])('%s with a signal that has aborted is CANCELLED and changes nothing', async ([name, input]) => {
    const stage = await openTeam();
    await stage.refuses('CANCELLED', name, input, { signal: AbortSignal.abort() });
  });

  test('values have the public shapes, with optional fields left out', async () => {
    const stage = await openStage();
    const { team, members } = await stage.ok('team_create', { team_name: 'A b/c', members: [{ name: 'ann' }] });
    expect(team).toStrictEqual({ id: stage.team.id, name: 'A b/c', status: 'active' });
    expect(members).toStrictEqual([
      { name: 'lead', host: 'outside', status: 'idle', unread: 0 },
      { name: 'ann', host: 'model', model: 'test/scripted', status: 'idle', unread: 0 },
    ]);
    expect(await stage.add({ description: null })).toStrictEqual({
      id: 'task-1',
      revision: 1,
      subject: 'work',
      description: '',
      status: 'pending',
      createdBy: 'lead',
      blockedBy: [],
      writeScopes: [],
      ready: true,
      warnings: [],
    });
    expect((await stage.send('ann', 'lead', 'hi')).message).toStrictEqual({
      id: 'msg-1',
      from: 'ann',
      to: 'lead',
      content: 'hi',
      delivery: 'wakeup',
      state: 'queued',
      sentAt: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
    });
  });
});

describe('rights', () => {
  test("a teammate is not offered the lead's tools and is refused them, also after a restart", async () => {
    const first = await openTeam([{ name: 'ann', prompt: 'go' }, 'bob'], { settings: { resume: 'always' } });
    await first.asked('ann');
    const stage = await first.restart();
    const { tools } = await stage.say(
      'ann',
      LEAD_CALLS.map(([name, input]) => call(name, input)),
    );
    const { results } = await stage.asked('ann');

    for (const [name] of LEAD_CALLS) expect(tools).not.toContain(name);
    expect(results.map(({ output }) => output.split(':')[0])).toEqual(LEAD_CALLS.map(() => 'NOT_ALLOWED'));
  });

  test('the user may do all that the lead may', async () => {
    const stage = await openStage();
    await stage.ok('team_create', { team_name: 'crew', members: [{ name: 'bob' }] }, { as: 'user' });
    const calls = LEAD_CALLS.filter(([name]) => !name.startsWith('team_'));
    for (const [name, input] of [...calls, ['team_shutdown', {}]]) await stage.ok(name, input, { as: 'user' });
  });

  test('a read-only member is offered no tool that writes, and is refused one', async () => {
    const stage = await openTeam([{ name: 'ann', prompt: 'go', read_only: true }]);
    const { tools } = await stage.say('ann', call('write_file', { path: 'a.txt', content: 'x' }));
    expect(tools).toContain('read_file');
    expect(tools.filter((name) => /^(write|edit|move|delete)_file/.test(name))).toEqual([]);
    expect((await stage.asked('ann')).results[0].output).toMatch(/^NOT_ALLOWED/);
    expect(() => stage.read('a.txt')).toThrow('ENOENT');
  });

  test('a disabled tool is neither offered nor run, under any of its names', async () => {
    const settings = { disabledTools: ['subagent', 'check_teammates'], listSynonyms: true };
    const stage = await openTeam([{ name: 'ann', prompt: 'go' }], { settings });
    const { tools } = await stage.asked('ann');
    expect(tools.filter((name) => /subagent|teammates/.test(name))).toEqual(['subagent_fork']);
    expect(await stage.refuses('NOT_ALLOWED', 'list_teammates')).toContain('muster.tools.disabled');
    await stage.refuses('NOT_ALLOWED', 'subagent', { description: 'd', prompt: 'p' });
  });
});

describe('synonyms', () => {
  test('a team runs from spawn_team to dissolve_team', async () => {
    const stage = await openStage();
    await stage.ok('spawn_team', { team_name: 'crew', members: [{ name: 'ann' }] });
    await stage.ok('assign_task', { member_name: 'ann', task_description: 'Title\nand more', team_name: 'Crew' });
    expect((await stage.ok('check_teammates')).tasks).toMatchObject([
      { subject: 'Title', description: 'Title\nand more', owner: 'ann', status: 'in_progress' },
    ]);
    await stage.asked('ann');
    expect(await stage.ok('interrupt_agent', { agent_id: 'ann' })).toEqual({ previousStatus: 'working' });
    expect((await stage.ok('dissolve_team')).team.status).toBe('archived');
  });

  test.for([
    ['message_teammate', { member_name: 'ann', message: 'hi', subject: 'S' }],
    ['send_message', { target: 'ann', message: 'hi', summary: 'S' }],
    ['send_message', { subagent_id: 'ann', content: 'hi', summary: 'S', team_name: 'crew' }],
  ])('%s accepts %j', async ([name, input]) => {
    const stage = await openTeam();
    await stage.ok(name, input);
    expect(stage.inbox('ann')).toMatchObject([{ from: 'lead', content: 'hi', subject: 'S' }]);
  });

  test.for([
    ['assign_task', { owner: 'ann', description: 'Do it.' }],
    ['team_task_create', { subject: 'Do it.', member_name: 'ann', task_description: 'Do it.' }],
  ])("%s accepts the other's fields, as in %j", async ([name, input]) => {
    const stage = await openTeam();
    expect((await stage.ok(name, input)).task).toMatchObject({ owner: 'ann', description: 'Do it.' });
  });

  test('team_create accepts name', async () => {
    const stage = await openStage();
    expect((await stage.ok('team_create', { name: 'docs' })).team.name).toBe('docs');
  });

  test.for([
    [false, []],
    [true, ['spawn_team', 'check_teammates', 'dissolve_team', 'message_teammate']],
  ])('with listSynonyms %s a lead is offered %j, and may call them either way', async ([listSynonyms, listed]) => {
    const stage = await openStage({ settings: { listSynonyms } });
    await stage.goal('go');
    const { tools } = await stage.say('lead', call('message_teammate', { member_name: 'user', message: 'hi' }));
    await stage.asked('lead');
    expect(tools.filter((name) => /^(spawn_team|check_.*|dissolve_.*|message_.*)$/.test(name))).toEqual(listed);
    expect(contents(stage.inbox('user'))).toEqual(['hi']);
  });

  test('a listed synonym has its own field names', async () => {
    const stage = await openTeam([], { settings: { listSynonyms: true } });
    const offered = stage.toolbox.offeredTo(stage.team, 'lead').find(({ name }) => name === 'message_teammate');
    expect(offered.inputSchema.required).toEqual(['member_name', 'message']);
  });
});
