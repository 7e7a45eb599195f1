// Inputs that would hold the editor up for minutes, or fill the journal, if nothing bounded them.
import { expect, test } from 'vitest';
import { mailText } from '../../src/hosts/briefing/mail-text';
import { kindOfFailure } from '../../src/models/failures';
import { scratchFolder } from '../support/rig.mjs';
import { call } from '../support/script.mjs';
import { annCalls, openTeam } from '../support/stage.mjs';

const LONG = 256 * 1024;
const resultOf = async (stage) => (await stage.asked('ann')).results[0].output;

test('long runs of one character are read at once, in mail, a model name and an error', async () => {
  const content = `<${' '.repeat(4 * LONG)}`;
  expect(mailText({ messages: [{ id: 'msg-1', from: 'ann', content }] })).toContain(content);
  expect(kindOfFailure('usage_'.repeat(LONG))).toBe('other');
  const stage = await openTeam([]);
  for (const model_name of ['1'.repeat(4 * LONG), `a${' '.repeat(4 * LONG)}b`]) {
    await stage.refuses('MODEL_UNAVAILABLE', 'resolve_model', { model_name });
  }
});

test('a refusal that quotes a long input keeps its cause and its advice, and little else', async () => {
  const stage = await openTeam();
  const message = await stage.refuses('NOT_FOUND', 'send_message', { recipient: 'x'.repeat(LONG), content: 'hi' });
  expect(message).toMatch(/^There is no member named "x+…x+"\. The members are: lead, ann, bob\.$/);
  expect(message.length).toBeLessThanOrEqual(16_000);
});

test('a task has at most 256 write scopes, of 1,024 characters each', async () => {
  const stage = await openTeam([]);
  const scopes = Array.from({ length: 256 }, (_, n) => String(n).padEnd(1024, 'x'));
  for (const write_scopes of [[...scopes, 'more'], ['x'.repeat(1025)]]) {
    await stage.refuses('LIMIT', 'team_task_create', { subject: 'work', write_scopes });
  }
  expect((await stage.add({ write_scopes: scopes })).writeScopes).toEqual(scopes);
});

test('a glob that backtracks is stopped', async () => {
  const glob = `${'*a'.repeat(20)}b`;
  const stage = await annCalls(call('list_files', { glob }), { files: { ['a'.repeat(100)]: '' } });
  expect(await resultOf(stage)).toBe('LIMIT: The glob is too slow. Use fewer wildcards.');
});

test('a call whose input is nested too deeply to store is refused, and its member goes on', async () => {
  const stage = await annCalls(call('read_goal', JSON.parse(`${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`)));
  expect(await resultOf(stage)).toMatch(/^INVALID_ARGUMENT: read_goal takes an object with named fields/);
});

test.for([
  [
    '.claude/agents/a.md',
    `---\ntools: [${','.repeat(LONG)}]\n---`,
    'the header is over 32 KiB, and long text belongs below it',
  ],
  ['.claude/agents/a.md', `---\n${' ---\n'.repeat(200_000)} a`, 'the header has no closing line'],
  ['.muster/teams/a.yaml', '['.repeat(LONG), 'the file has more lines and items than any team needs'],
  ['.pi/teams.yaml', `big: ${'a,'.repeat(LONG)}a`, 'big: has more than 64 members'],
])('%s is turned away before it costs much (%#)', async ([file, text, cause]) => {
  const stage = await openTeam([], { root: scratchFolder({ [file]: text }) });
  expect((await stage.ok('list_roles')).problems).toEqual([{ file, cause }]);
});
