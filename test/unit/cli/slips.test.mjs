import { expect, test } from 'vitest';
import { startProject } from '../../support/command.mjs';

const ENTER = '\r';

test('a bad entry is named and ignored, and a bad budget pauses the team until it is mended', async () => {
  const prices = { 'a/b': { input: 1, output: 1, per: 'million' } };
  const project = await startProject({ settings: { 'muster.prices': prices, 'muster.budget.cost': '0.02' } });
  const { code, result, lines } = await project.json('run', 'look');
  expect(JSON.stringify(lines.filter(({ type }) => type === 'warning'))).toContain('.per is not a field');
  expect([code, result.spend.requests, result.waiting]).toMatchObject([
    3,
    0,
    [{ kind: 'invalid-setting', text: expect.stringContaining('muster.budget.cost must be a number') }],
  ]);

  const terminal = project.startOnTerminal('resume');
  await terminal.shows('I Have Fixed It');
  project.setSettings({ 'muster.budget.cost': 0.02 });
  terminal.type(ENTER);
  expect(await terminal.ended).toMatchObject({ code: 4, screen: expect.stringContaining('cannot be enforced') });
});

test('a template with a misspelt role starts no team until the user has answered', async () => {
  const project = await startProject({
    files: {
      '.claude/agents/reviewer.md': '---\ntools: Read\n---\n',
      '.muster/teams/pair.yaml': 'members:\n  - name: ann\n    role: reviwer\n',
    },
  });
  const { code, result } = await project.json('run', 'look', '--template', 'pair');
  expect([code, result.message]).toEqual([3, expect.stringContaining('Did you mean "reviewer"?')]);

  const terminal = project.startOnTerminal('run', 'look', '--template', 'pair');
  await terminal.shows('Start Without the Role');
  terminal.type(ENTER);
  await terminal.ended;
  expect((await project.json('status')).result.members).toMatchObject([{ name: 'lead' }, { role: 'reviewer' }]);
});
