// Every limit on a tool follows from the effect on its definition.
import { expect, test } from 'vitest';
import { registerMemberTools } from '../../../src/api/member-tools';
import { builtInTools } from '../../../src/tools';
import { defineTool } from '../../../src/tools/tool';
import { call } from '../../support/script.mjs';
import { openStage } from '../../support/stage.mjs';

/** A team where a tool `novel` exists, and ann has been told to go. `header` is that of her role. */
async function withNovelTool(traits, { header, ...ann }) {
  const stage = await openStage({ files: { '.claude/agents/it.md': `---\n${header ?? 'name: it'}\n---\nWork.\n` } });
  const run = () => () => 'It ran.';
  stage.toolbox.add(defineTool({ name: 'novel', description: 'New.', audience: 'session', input: {}, run, ...traits }));
  await stage.ok('team_create', { team_name: 'crew', members: [{ name: 'ann', role: 'it', prompt: 'go', ...ann }] });
  return stage;
}

test('every built-in tool says what it does', () => {
  const tools = builtInTools({ shell: { name: 'bash' } });
  expect(tools.filter(({ effect }) => effect === 'unknown')).toEqual([]);
});

test.for([
  [undefined, {}, true],
  [undefined, { read_only: true }, false],
  [undefined, { plan_mode_required: true }, false],
  [undefined, { header: 'tools: Edit, Bash' }, false],
  [undefined, { header: 'tools: Read, novel' }, true],
  [undefined, { header: 'disallowedTools: novel' }, false],
  ['harmless', { read_only: true }, true],
  ['harmless', { header: 'tools: Edit, Bash' }, false],
  ['edits-files', { read_only: true }, false],
  ['changes-team', { header: 'tools: Read' }, true],
])('a tool with the effect %s, for a member with %j, is offered and run: %s', async ([effect, ann, isAllowed]) => {
  const stage = await withNovelTool({ effect }, ann);
  const { tools } = await stage.say('ann', call('novel', {}));
  const [{ output }] = (await stage.asked('ann')).results;
  expect(tools.includes('novel')).toBe(isAllowed);
  expect(output).toMatch(isAllowed ? 'It ran.' : /^NOT_ALLOWED/);
});

test.for([
  [{}, 'tools: Edit, Bash', false],
  [{ readOnly: true }, 'tools: Edit, Bash', false],
  [{ effect: 'changes-team' }, 'tools: Edit, Bash', false],
  [{}, 'tools: Read, theirs', true],
  [{}, 'readonly: true', false],
  [{ readOnly: true }, 'readonly: true', true],
])("another extension's tool with %j is offered to a role with `%s`: %s", async ([traits, header, isOffered]) => {
  const stage = await withNovelTool({}, { header, prompt: undefined });
  const theirs = { name: 'theirs', description: 'Theirs.', inputSchema: { type: 'object' }, run: () => '', ...traits };
  registerMemberTools(stage.toolbox, [theirs]);
  await stage.send('lead', 'ann', 'go');
  expect((await stage.asked('ann')).tools.includes('theirs')).toBe(isOffered);
});

test.for([
  ['reads-files', 'repeatable'],
  ['waits', 'wait'],
  [undefined, 'other'],
])('a call of a tool with the effect %s is stored as %s', async ([effect, kind]) => {
  const stage = await withNovelTool({ effect }, {});
  const stored = [];
  stage.team.onCommit((events) => stored.push(...events));
  await stage.say('ann', call('novel', {}));
  await stage.asked('ann');
  expect(stored.find(({ type }) => type === 'replied').calls).toMatchObject([{ name: 'novel', kind }]);
});

test('a member is still held for repeating a call after a restart in which its tool is gone', async () => {
  const stage = await withNovelTool({ effect: 'reads-files' }, {});
  for (let times = 0; times < 5; times++) await stage.say('ann', call('novel', {}));
  await stage.until(({ members }) => members.get('ann').hold);
  const { team } = await stage.restart();
  expect(team.state.members.get('ann')).toMatchObject({ echo: { times: 5 }, hold: expect.stringContaining('novel') });
});
