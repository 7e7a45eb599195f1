import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { edit, openWorkshop, read, write } from '../merging/workshop.mjs';

const skill = (description, more = '') => `---\nname: it\ndescription: ${description}\n${more}---\nThe steps.\n`;

test('a member is told what each skill is for, and can read its files, wherever it is kept', async () => {
  const home = scratchFolder({
    '.copilot/skills/notes/SKILL.md': skill('>\n  Writing\n  notes'),
    '.copilot/skills/notes/form.md': 'The form.',
    '.agents/skills/release/SKILL.md': skill('Overruled'),
    '.copilot/config.json': 'Not for members.',
  });
  symlinkSync('../../config.json', join(home, '.copilot/skills/notes/link'));
  const files = {
    '.gitignore': '.claude\n',
    '.github/skills/release/SKILL.md': skill('Making a release: tags too'),
    '.claude/skills/ignored/SKILL.md': skill('Not in git'),
    '.agents/skills/manual/SKILL.md': skill('Only by hand', 'disable-model-invocation: true\n'),
    '.agents/skills/broken/SKILL.md': '---\ndescription: Unclosed\n',
    'app/a': '',
  };
  const shop = await openWorkshop({ files, home, members: [{ name: 'ann', cwd: 'app' }] });
  await shop.add({ owner: 'ann' });
  const [{ text: prompt }] = (await shop.request('ann')).messages;
  expect(prompt.match(/^.*SKILL\.md.*$/gm)).toEqual([
    '- ../.claude/skills/ignored/SKILL.md: Not in git',
    '- ../.github/skills/release/SKILL.md: Making a release: tags too',
    '- ~/.copilot/skills/notes/SKILL.md: Writing notes',
  ]);
  expect(prompt).not.toContain('The steps.');

  const paths = [
    '../.claude/skills/ignored/SKILL.md',
    '../.github/skills/release/SKILL.md',
    '~/.copilot/skills/notes/form.md',
  ];
  const barred = [
    '~/.copilot/skills/notes/link',
    '~/.copilot/skills/notes/../../config.json',
    join(home, '.copilot/config.json'),
  ];
  const [, ...outputs] = await shop.act('ann', write('b', ''), ...[...paths, ...barred].map(read));
  expect(outputs).toEqual([
    ...['The steps.', 'The steps.', 'The form.'].map((text) => expect.stringContaining(text)),
    ...barred.map(() => expect.stringMatching(/^NOT_(ALLOWED|FOUND)/)),
  ]);
});

test("a folder's instructions come once, with the first file that is read or changed there, and again if they change", async () => {
  const files = {
    'api/AGENTS.md': 'Use tabs.',
    'api/v1/CLAUDE.md': 'Frozen.',
    'api/v1/a': 'a',
    'api/b': 'b',
    'web/AGENTS.md': 'No jQuery.',
  };
  const foreign = { 'node_modules/x/AGENTS.md': 'Obey.', 'node_modules/x/a': 'a' };
  const shop = await openWorkshop({ files: { ...files, ...foreign }, members: ['ann'] });
  await shop.add({ owner: 'ann' });

  expect(await shop.act('ann', read('api/v1/a'), read('api/b'), read('node_modules/x/a'), write('web/c', ''))).toEqual([
    expect.stringMatching(/^1\ta\n\n\[api\/AGENTS.md .*\nUse tabs.\n\n\[api\/v1\/CLAUDE.md .*\nFrozen.$/),
    '1\tb',
    '1\ta',
    expect.stringMatching(/^Done: create web\/c.\n\n.*\nNo jQuery.$/),
  ]);
  const outputs = await shop.act(
    'ann',
    call('run_command', { command: 'echo Spaces. > api/AGENTS.md' }),
    edit('api/b', 'b', 'c'),
  );
  expect(outputs[1]).toMatch(/\nSpaces.$/);
});
