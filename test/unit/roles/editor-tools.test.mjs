import { expect, test } from 'vitest';
import { answerApproval } from '../../../src/team/members/approvals';
import { call } from '../../support/script.mjs';
import { annCalls, openTeam } from '../../support/stage.mjs';

const inputSchema = { type: 'object', properties: { team_name: { type: 'string' } }, required: ['team_name'] };
const QUERY = call('mcp_my-db_query', { team_name: 'Ajax' });

function editorWith(names = ['mcp_my-db_query', 'mcp_my-db_drop', 'mcp_docs_lookup', 'copilot_fetchWebPage']) {
  const calls = [];
  const list = () => names.map((name) => ({ name, description: name, inputSchema }));
  return { calls, list, invoke: async (...made) => `result ${calls.push(made.slice(0, 2))}` };
}

test.each([
  [[], '', {}, []],
  [['MCP_my_db_*'], '', {}, ['mcp_my-db_query', 'mcp_my-db_drop']],
  [['*'], '', { read_only: true }, []],
  [['*'], '', { plan_mode_required: true }, []],
  [['*'], 'tools: Read, WebFetch', {}, ['copilot_fetchWebPage']],
  [[], "tools: ['docs/*', 'my-db/query']", {}, ['mcp_my-db_query', 'mcp_docs_lookup']],
  [['mcp_*'], 'disallowedTools: mcp__my-db__drop, mcp__docs', {}, ['mcp_my-db_query']],
  [['mcp_docs_*'], "tools: ['*']", {}, ['mcp_docs_lookup']],
])('with memberTools %j, the role %j and %j, a member is offered %j', async (memberTools, header, more, offered) => {
  const files = { '.claude/agents/it.md': `---\n${header}\n---\n` };
  const options = { files, editorTools: editorWith(), settings: { memberTools } };
  const stage = await openTeam([{ name: 'ann', role: 'it', prompt: 'go', ...more }], options);
  expect((await stage.asked('ann')).tools.filter((name) => /^(mcp|copilot)_/.test(name))).toEqual(offered);
});

test.each([
  ['disallowedTools: Bash, Write, Edit', ['mcp_warehouse-ana_drop', 'copilot_readFile']],
  [
    'disallowedTools: Read, mcp__warehouse-analytics__drop',
    ['run_in_terminal', 'copilot_createFile', 'copilot_applyPatch'],
  ],
  ["tools: ['warehouse-analytics/*']", ['mcp_warehouse-ana_drop']],
])("the role %j holds for the editor's tools under the names that VS Code gives them", async (header, offered) => {
  const names = [
    'mcp_warehouse-ana_drop',
    'run_in_terminal',
    'copilot_readFile',
    'copilot_createFile',
    'copilot_applyPatch',
  ];
  const files = { '.claude/agents/it.md': `---\n${header}\n---\n` };
  const options = { files, editorTools: editorWith(names), settings: { memberTools: ['*'] } };
  const stage = await openTeam([{ name: 'ann', role: 'it', prompt: 'go' }], options);
  expect((await stage.asked('ann')).tools.filter((name) => names.includes(name))).toEqual(offered);
});

test('a call is checked, waits for the user through a restart, and is made only if allowed', async () => {
  const editorTools = editorWith();
  const calls = [call('mcp_my-db_query', { team_name: 1 }), call('mcp_docs_lookup', QUERY.input), QUERY, QUERY];
  const first = await annCalls(calls, { editorTools, settings: { memberTools: ['mcp_my*'], resume: 'always' } });
  await first.until(({ approvals }) => approvals.size === 1);
  const stage = await first.restart();
  expect([...stage.team.state.approvals.values()]).toMatchObject([
    { kind: 'tool', subject: 'mcp_my-db_query {"team_name":"Ajax"}' },
  ]);
  for (const [id, isAllowed] of [
    ['approval-1', false],
    ['approval-2', true],
  ]) {
    await stage.until(({ approvals }) => approvals.has(id));
    expect(editorTools.calls).toEqual([]);
    await stage.team.commit('user', (change) => answerApproval(change, id, isAllowed));
  }
  expect((await stage.asked('ann')).results.map(({ output }) => output)).toEqual([
    expect.stringMatching(/^INVALID_ARGUMENT[^]*team_name/),
    expect.stringMatching(/^NOT_ALLOWED: mcp_docs_lookup/),
    'NOT_ALLOWED: The user refused this.',
    'result 1',
  ]);
  expect(editorTools.calls).toEqual([[QUERY.name, QUERY.input]]);
});

test('a tool that is always allowed does not ask, and its failure is a result', async () => {
  const editorTools = { ...editorWith(), invoke: () => Promise.reject(new Error('no connection')) };
  const stage = await annCalls(QUERY, { editorTools, settings: { memberTools: ['*'], allowedTools: [QUERY.name] } });
  expect((await stage.asked('ann')).results[0].output).toContain('no connection');
});

test('a member with more tools than a request may hold fails with the cause', async () => {
  const editorTools = editorWith(Array.from({ length: 128 }, (_, index) => `mcp_a_${index}`));
  const stage = await openTeam([{ name: 'ann', prompt: 'go' }], { editorTools, settings: { memberTools: ['*'] } });
  await stage.until(({ members }) => members.get('ann').life === 'failed');
  expect(stage.member('ann').error).toContain('muster.memberTools');
});
