// Three ways of running a team that people know from elsewhere, each from end to end with a model as the lead.
import { expect, test } from 'vitest';
import { call, sharedEditor } from '../support/editor/index.mjs';

const editorWith = sharedEditor({
  settings: { 'muster.tools.listSynonyms': true, 'muster.resume': 'always', 'muster.maxRunning': 8 },
  browser: { viewport: { width: 1400, height: 1400 } },
});

/** Completes the task that its latest mail started. */
function completing({ member, mail }) {
  const [, task_id, revision] = /(task-\d+) is yours.*revision (\d+)/.exec(mail.at(-1)?.content) ?? [];
  const update = { task_id, expected_revision: Number(revision), action: 'complete', result: `by ${member}` };
  return task_id ? call('team_task_update', update) : 'Done.';
}

const failures = (editor) =>
  editor.model.requests.flatMap(({ results }) => results).filter(({ output }) => /^[A-Z_]+: /.test(output));

test('spawn_team, assign_task, check_teammates, dissolve_team', async () => {
  const lead = ({ step, mail, results }) => {
    if (step === 0) {
      return [
        call('spawn_team', { team_name: 'pair', members: [{ name: 'ann', role: 'builder' }, { name: 'bob' }] }),
        call('assign_task', { member_name: 'ann', task_description: 'Build it' }),
        call('assign_task', { member_name: 'bob', task_description: 'Check it', blocked_by: ['task-1'] }),
        call('message_teammate', { member_name: 'ann', message: 'Keep it small.', delivery: 'quiet' }),
      ];
    }
    if (results[0]?.name === 'check_teammates') return call('dissolve_team');
    return mail.length > 0 ? call('check_teammates', { team_name: 'pair' }) : 'Assigned.';
  };
  const script = (seen) => (seen.member === 'lead' ? lead(seen) : completing({ ...seen, mail: seen.mail.slice(0, 1) }));
  const editor = await editorWith(script);
  await editor.chat('@team build and check it');

  expect(await editor.finishedReply()).toMatch(/ann completed task-1[^]*bob completed task-2[^]*pair is archived/);
  const { tools, results } = editor.model.requests.at(-1);
  expect(tools).toContain('dissolve_team');
  expect(results[0].value).toMatchObject({
    tasks: [],
    members: [{ name: 'lead' }, { name: 'ann', status: 'idle', result: 'Done.' }, { name: 'bob' }],
  });
  expect(failures(editor)).toEqual([]);
});

test('a lead waits on five durable teammates, a board and a subagent, through a kill in the middle', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const lead = ({ step, results, allMail }) => {
    if (step === 0) {
      return [
        call('team_create', { team_name: 'five', members: names.map((name) => ({ name })) }),
        call('subagent', { description: 'survey', prompt: 'Look around.' }),
        ...names.map((owner) => call('team_task_create', { subject: `part ${owner}`, owner })),
        call('team_task_create', {
          subject: 'join',
          owner: 'anyone',
          blocked_by: names.map((_, index) => `task-${index + 1}`),
        }),
        call('wait_agent'),
      ];
    }
    const { name, value } = results.at(-1);
    if (name === 'team_task_list')
      return `${value.tasks.length} tasks completed; ${allMail.filter(({ from }) => from === 'lead.1').length} survey.`;
    return value.noProgress
      ? call('team_task_list', { status: 'completed' })
      : call('wait_agent', { timeout_ms: 600_000 });
  };
  const helper = ({ step }) =>
    step === 0 ? call('write_todos', { todos: [{ content: 'count files', status: 'in_progress' }] }) : 'Surveyed.';
  const script = (seen) => ({ lead, 'lead.1': helper })[seen.member]?.(seen) ?? completing(seen);
  const editor = await editorWith(script);
  const held = editor.model.hold(
    ({ member, step }) => ['d', 'e'].includes(member) || (member === 'lead.1' && step > 0),
  );
  await editor.command('muster.startTeam', 'five parts');
  await editor.rows('3 of 6 completed').waitFor();
  await editor.rows('count files').waitFor();
  expect(await editor.rows(/^lead\.1.*survey/).getAttribute('aria-level')).toBe('4');

  await editor.killExtensionHost();
  held.release();
  await editor.notification('five has finished its goal').waitFor();

  expect((await editor.callTool('read_goal')).value.report).toBe('6 tasks completed; 1 survey.');
  for (const name of names) {
    const starts = editor.model.requests.findLast(({ member }) => member === name).allMail;
    expect(starts.filter(({ content }) => content.includes(`: part ${name}`))).toHaveLength(1);
  }
  expect(failures(editor)).toEqual([]);
});

test('team_create, spawn_teammate, mail, a reminder, team_shutdown', async () => {
  const lead = ({ step, mail }) => {
    if (step === 0)
      return [
        call('team_create', { team_name: 'audit' }),
        call('spawn_teammate', { team_name: 'audit', name: 'quiet', prompt: 'Audit.' }),
      ];
    if (!mail.some(({ from }) => from === 'quiet')) return 'Waiting.';
    return [call('process_shutdown_approved', { agent_name: 'quiet' }), call('team_shutdown')];
  };
  const teammate = ({ mail }) =>
    mail.at(-1)?.from === 'muster'
      ? call('send_message', { target: 'team-lead', message: 'No findings.', summary: 'Audit' })
      : [];
  const editor = await editorWith((seen) => (seen.member === 'lead' ? lead(seen) : teammate(seen)));
  await editor.chat('@team audit the project');

  expect(await editor.finishedReply()).toContain('audit is archived');
  const { allMail } = editor.model.requests.findLast(({ member }) => member === 'quiet');
  expect(allMail).toMatchObject([
    { from: 'lead' },
    { from: 'muster', content: expect.stringContaining('Report to the lead now') },
  ]);
  expect(editor.model.requests.findLast(({ member }) => member === 'lead').mail).toMatchObject([
    { content: 'Subject: Audit\n\nNo findings.' },
  ]);
  expect(failures(editor)).toEqual([]);
});
