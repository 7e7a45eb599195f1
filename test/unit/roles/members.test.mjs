import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { submitGoal } from '../../../src/engine/goals';
import { templateText } from '../../../src/engine/profiles/saved-template';
import { modelInfo } from '../../support/engine.mjs';
import { writeFiles } from '../../support/repository.mjs';
import { scratchFolder } from '../../support/rig.mjs';
import { sampleFiles } from '../../support/role-sample.mjs';
import { call } from '../../support/script.mjs';
import { openStage, openTeam } from '../../support/stage.mjs';

const READING = ['read_file', 'list_files', 'search_files', 'get_diagnostics'];
const EDITING = ['write_file', 'edit_file', 'move_file', 'delete_file'];
const LISTABLE = [...READING, ...EDITING, 'run_command', 'write_todos', 'subagent', 'subagent_fork'];

const role = (header, file = '.claude/agents/it.md') => ({ [file]: `---\n${header}\n---\nBe thorough.\n` });
const inRole = (files, options) => openTeam([{ name: 'ann', role: 'it', prompt: 'go' }], { files, ...options });
const LIST_ALL = { settings: { listSynonyms: true } };
const ownTools = ({ tools }) => tools.filter((name) => LISTABLE.includes(name)).join(' ');
const promptOf = ({ messages }) => messages[0].text;

test.each([
  ['.claude/agents/it.md', 'tools: Read, Grep, Glob', 'read_file list_files search_files get_diagnostics'],
  ['.claude/agents/it.md', 'tools: Edit, Bash, TodoWrite', 'edit_file run_command write_todos'],
  ['.claude/agents/it.md', 'tools: Write, Edit', 'write_file edit_file move_file delete_file'],
  ['.claude/agents/it.md', 'tools: []', ''],
  ['.claude/agents/it.md', 'tools: Bash(git diff:*), Task', 'subagent subagent_fork'],
  ['.claude/agents/it.md', 'tools: Bash, Write\ndisallowedTools: Bash(rm:*)', 'write_file'],
  ['.claude/agents/it.md', 'tools: edit_file, run_command', 'edit_file run_command'],
  [
    '.claude/agents/it.md',
    'disallowedTools: Write, Edit, Task, Read, Grep, Glob',
    'get_diagnostics run_command write_todos',
  ],
  ['.github/agents/it.agent.md', "tools: ['edit']", 'write_file edit_file move_file delete_file'],
  ['.github/agents/it.agent.md', "tools: ['execute/runInTerminal', 'read/problems']", 'get_diagnostics run_command'],
  ['.github/agents/it.agent.md', "tools: ['search/*']", 'read_file list_files search_files get_diagnostics'],
  ['.claude/agents/it.md', 'tools: Read, Bash (only to look, never to change)', 'read_file get_diagnostics'],
  ['.claude/agents/it.md', 'tools: Read only, no Edit or Bash', 'read_file get_diagnostics'],
  [
    '.claude/agents/it.md',
    'tools: All tools except Write, Edit, Task, Read, Grep, Glob',
    'get_diagnostics run_command write_todos',
  ],
  ['.claude/agents/it.md', 'tools: inherit', LISTABLE.join(' ')],
  ['.pi/agents/it.md', 'tools: write, bash\nexcludeTools: bash', 'write_file'],
  ['.claude/agents/it.md', 'tools: Edit\ndisallowedTools: NotebookEdit', 'edit_file'],
  ['.github/agents/it.agent.md', "tools: ['edit/createDirectory', 'edit/editNotebook']", ''],
  ['.pi/agents/it.md', 'tools: ls,bash', 'list_files get_diagnostics run_command'],
])('%s with %j leaves the team tools and: %s', async (file, header, tools) => {
  const request = await (await inRole(role(header, file), LIST_ALL)).asked('ann');
  expect(ownTools(request).split(' ').sort()).toEqual(tools.split(' ').sort());
  expect(request.tools).toEqual(expect.arrayContaining(['send_message', 'team_task_update']));
});

test.each([
  'All tools (except Write, Edit)',
  'All (except: Write and Edit)',
  '* (no Write or Edit)',
  '"*", "(excluding Write, Edit)"',
  'All tools (everything but Write, Edit).',
  'All tools (except Write), Read, no Edit',
  'All tools (except Write(src/**), Edit)',
  'All tools except `Write` and `Edit`.',
  'All tools other than Write, Edit',
])('the tools %s are all but those that change files', async (tools) => {
  const request = await (await inRole(role(`tools: ${tools}`), LIST_ALL)).asked('ann');
  expect(ownTools(request).split(' ').sort()).toEqual(LISTABLE.filter((name) => !EDITING.includes(name)).sort());
});

test.each(['All (read-only)', 'All tools (read-only)'])(
  'a limit that cannot be read, as in %s, withholds the tools and is shown',
  async (tools) => {
    const stage = await inRole(role(`tools: ${tools}`));
    expect(ownTools(await stage.asked('ann'))).toBe('');
    expect(stage.member('ann').notApplied).toContainEqual(expect.stringContaining('(read-only)'));
  },
);

test('what a role forbids is refused, also after a restart, a revival and a change of its file', async () => {
  const first = await inRole(role('tools: Read, Edit'));
  expect(promptOf(await first.say('ann', 'Done.'))).toContain('Be thorough.');
  await first.stop('ann');
  writeFiles(first.root, role('tools: Bash'));

  const stage = await first.restart({ settings: { permissions: 'auto', resume: 'always' } });
  await stage.ok('spawn_teammate', { name: 'ann', prompt: 'again' });
  await stage.say('ann', call('run_command', { command: 'pwd' }));
  const request = await stage.asked('ann');
  expect(request.results[0].output).toMatch(/^NOT_ALLOWED: run_command is not among the tools of your role/);
  expect(request.tools).not.toContain('run_command');
});

test('a member that comes back in another role has only the limits of that one', async () => {
  const stage = await openTeam([{ name: 'ann', role: 'it' }], { files: role('tools: Read') });
  await stage.stop('ann');
  await stage.ok('spawn_teammate', { name: 'ann', role: 'a plain label', prompt: 'go' });
  expect((await stage.asked('ann')).tools).toContain('write_file');
});

test("coming back in another role drops what the old one gave, and keeps the member's own", async () => {
  const options = { files: role('model: other\nthinking: low'), models: [modelInfo('a/usual'), modelInfo('a/other')] };
  const stage = await openTeam([{ name: 'ann', role: 'it', read_only: true }], options);
  await stage.stop('ann');
  await stage.ok('spawn_teammate', { name: 'ann', role: 'a plain label' });
  const { model, thinking, readOnly } = stage.team.state.members.get('ann').profile;
  expect({ model, thinking, readOnly }).toEqual({ model: 'a/usual', readOnly: true });
});

test('coming back with read_only set to false does not lift the limit of a role', async () => {
  const stage = await openTeam([{ name: 'ann', role: 'it' }], { files: role('permissionMode: plan') });
  await stage.stop('ann');
  await stage.ok('spawn_teammate', { name: 'ann', read_only: false, prompt: 'go' });
  expect((await stage.asked('ann')).tools).not.toContain('write_file');
});

test("a subagent has no tool that its own role or its parent's forbids", async () => {
  const files = { ...role('tools: Read, Edit, Task'), ...role('tools: Read, Bash', '.claude/agents/helper.md') };
  const stage = await inRole(files);
  await stage.say('ann', call('subagent_fork', { description: 'look', prompt: 'Look.', role: 'helper' }));
  expect(ownTools(await stage.asked('ann.1'))).toBe('read_file');
});

test('a task that writes does not go to a member whose role cannot edit', async () => {
  const stage = await openTeam([{ name: 'ann', role: 'it' }, 'bob'], { files: role('disallowedTools: Write, Edit') });
  await stage.add({ owner: 'anyone', write_scopes: ['src'] });
  expect(stage.task('task-1').owner).toBe('bob');
});

test("the model is the teammate's, else the first of its role's that is there, and what is not applied is shown", async () => {
  const models = ['a/usual', 'a/claude-sonnet-5', 'b/opaque'].map((ref) => modelInfo(ref));
  models[2].name = 'Model B';
  const files = {
    ...role('model: sonnet\neffort: low'),
    ...role("model: ['Model B (a)', 'Model B (b)']", '.github/agents/listed.agent.md'),
    ...role('model: opus\ntools: Read, Bash(ls:*), mcp__db\nhooks: {}', '.claude/agents/lacking.md'),
  };
  const members = [
    { name: 'ann', role: 'IT' },
    { name: 'bob', role: 'it', model: 'usual', thinking: 'high' },
    { name: 'cy', role: 'listed' },
    { name: 'di', role: 'lacking' },
  ];
  const stage = await openTeam(members, { files, models });
  expect(members.map(({ name }) => stage.member(name))).toMatchObject([
    { role: 'it', model: 'a/claude-sonnet-5', thinking: 'low', thinkingApplied: false },
    { model: 'a/usual', thinking: 'high' },
    { model: 'b/opaque' },
    { model: 'a/usual' },
  ]);
  expect(stage.member('di').notApplied).toEqual([
    'the model opus, which is not available here',
    expect.stringContaining('Bash(ls:*)'),
    'tools that the editor does not offer now: mcp_db_*',
    'hooks',
  ]);
});

test('on an agent, a role that cannot edit is read-only, and one that cannot be enforced is refused', async () => {
  const host = { title: 'Claude Code', isInstalled: () => true, completeProfile: async (profile) => profile };
  const files = {
    ...role('disallowedTools: Write, Edit\nmodel: opus'),
    ...role('tools: Edit', '.pi/agents/editor.md'),
  };
  const stage = await openTeam([{ name: 'ann', role: 'it', host: 'claude-code' }], {
    files,
    hosts: () => [['claude-code', host]],
  });
  expect(stage.team.state.members.get('ann').profile).toMatchObject({ readOnly: true, model: 'opus' });
  expect(stage.member('ann').notApplied).toEqual(['its list of tools: on claude-code it is read-only instead']);
  const bob = { name: 'bob', role: 'editor', host: 'claude-code' };
  expect(await stage.refuses('HOST_UNAVAILABLE', 'spawn_teammate', bob)).toContain('cannot enforce');
});

test("an agent is given a model's id from its own role file, and never the editor's title for one", async () => {
  const host = { title: 'Copilot', isInstalled: () => true, completeProfile: async (profile) => profile };
  const files = role("model: ['Model A (copilot)', 'model-b']", '.github/agents/it.agent.md');
  const stage = await openTeam([{ name: 'ann', role: 'it', host: 'copilot' }], {
    files,
    hosts: () => [['copilot', host]],
  });
  expect(stage.member('ann').model).toBe('model-b');
});

test('a role whose file cannot be read is refused, and not taken for a label', async () => {
  const stage = await openTeam([], { files: sampleFiles() });
  expect(await stage.refuses('INVALID_ARGUMENT', 'spawn_teammate', { name: 'ann', role: 'unclosed' })).toContain(
    '.claude/agents/unclosed.md cannot be read at line 1',
  );
});

test.each([
  ['.claude/agents/a.md', '---\nname: "review"\ntools: [Read\n---\n', { members: [{ name: 'ann', role: 'review' }] }],
  ['.muster/teams/a.yaml', 'name: review\nmembers: []\n', { template: 'review' }],
  ['.pi/teams.yaml', 'review: [ghost]\n', { template: 'review' }],
])('%s that cannot be read is refused under the name inside it too', async (file, text, input) => {
  const stage = await openStage({ files: { [file]: text } });
  expect(await stage.refuses('INVALID_ARGUMENT', 'team_create', { team_name: 'x', ...input })).toContain(
    `${file} cannot be read`,
  );
});

test("pi's template staffs a team with its roles, and the lead knows of both", async () => {
  const stage = await openStage({ files: sampleFiles() });
  await stage.goal('audit it');
  expect(promptOf(await stage.asked('lead'))).toMatch(
    /Role files.*: .*finder.*\nTeam templates.*: audit, build-feature, review, debug\./,
  );
  expect(await stage.refuses('NOT_FOUND', 'team_create', { team_name: 'x', template: 'nope' })).toContain(
    'audit, build-feature',
  );
  const { members } = await stage.ok('team_create', { team_name: 'x', template: 'Audit' });
  expect(members.slice(1)).toMatchObject([
    { name: 'finder', description: 'Maps the code', thinking: 'low' },
    { name: 'colon', thinking: 'high' },
  ]);
});

test.each(['build-feature', 'review', 'debug'])(
  'the template %s staffs a team, and tells its lead how to run it',
  async (template) => {
    const stage = await openStage();
    await submitGoal(stage.teams, { text: 'Go.' });
    await stage.say('lead', call('team_create', { team_name: 'x', template }));
    const { messages, results } = await stage.asked('lead');
    expect(results[0].value.members.length).toBeGreaterThan(3);
    expect(messages.at(-1).text).toContain('How to run this team:\n1. ');
  },
);

test('a saved template keeps the playbook, and leaves to a role file what came from it', async () => {
  const files = {
    ...role('description: Reads.\ntools: Read\nthinking: low'),
    '.muster/teams/x.yaml':
      'name: x\ndefault_model: test/scripted\nplaybook: |\n  One.\n  Two.\nmembers:\n  - name: ann\n    role: it\n',
  };
  const stage = await openStage({ files });
  await stage.ok('team_create', { team_name: 'x', template: 'x' });
  expect(await templateText(stage.team, 'x')).toBe(files['.muster/teams/x.yaml']);
});

test("a team that is saved as a template comes back the same, and a call's members change the template's", async () => {
  const models = [modelInfo('a/usual'), modelInfo('a/other')];
  const recruits = [
    { name: 'ann', role: 'it', model: 'other', thinking: 'low' },
    { name: 'no', instructions: 'First: "this".\n# Then that.', plan_mode_required: true, read_only: true },
  ];
  const first = await openTeam(recruits, { files: role('tools: Read'), models });
  const files = { ...role('tools: Read'), '.muster/teams/x.yaml': await templateText(first.team, 'Mine') };
  const second = await openStage({ files, models });
  await second.ok('team_create', {
    team_name: 'x',
    template: 'mine',
    members: [{ name: 'ANN', cwd: '.claude' }, { name: 'cy' }],
  });
  const profiles = ({ team }) => team.state.roster.slice(1).map(({ profile }) => profile);
  const [ann, no] = profiles(first);
  expect(profiles(second)).toEqual([
    { ...ann, name: 'ANN', cwd: '.claude' },
    no,
    expect.objectContaining({ name: 'cy' }),
  ]);
});

test("members get the project's instructions: the first file that has any, cut to fit, and never through a link that leads out", async () => {
  const files = { 'CLAUDE.md': ' \n', '.github/copilot-instructions.md': `Use tabs.\r\n${'More. '.repeat(9000)}` };
  const stage = await openTeam(['ann'], { files });
  symlinkSync(join(scratchFolder({ secret: 'SECRET' }), 'secret'), join(stage.root, 'AGENTS.md'));
  await stage.send('lead', 'ann', 'go');
  const prompt = promptOf(await stage.asked('ann'));
  expect(prompt).toContain('from .github/copilot-instructions.md\n\nUse tabs.\nMore.');
  expect(prompt).toContain('[Cut here. Read .github/copilot-instructions.md for the rest.]');
  expect(prompt).not.toContain('SECRET');
});
