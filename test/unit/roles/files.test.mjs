import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCatalog } from '../../../src/roles/catalog';
import { writeFiles } from '../../support/repository.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { expectSample, SAMPLE, sampleFiles } from '../../support/role-sample.mjs';

const editor = { decode: async (bytes) => new TextDecoder().decode(bytes) };
const catalogOf = (files, home = {}) => loadCatalog({ root: scratchFolder(files), home: scratchFolder(home), editor });
const withHeader = (header) => catalogOf({ '.claude/agents/it.md': `---\n${header}\n---\nThe body.\n` });

test('the sample gives its expected roles, templates and problems, and starts no team', async () => {
  const rig = await startRig({ root: join(SAMPLE, 'workspace') });
  const listed = await rig.ok('list_roles');
  expectSample(listed);
  expect(listed.shippedTemplates.map(({ name }) => name)).toEqual(['build-feature', 'review', 'debug']);
  expect(rig.teams.all()).toEqual([]);
});

test.each(
  Object.entries({
    'CRLF line ends': (text) => text.replace(/\r?\n/g, '\r\n'),
    'CR line ends': (text) => text.replace(/\r?\n/g, '\r'),
    'a byte order mark': (text) => `\ufeff${text.replace('\ufeff', '')}`,
    'no last line end': (text) => text.trimEnd(),
    'blank lines around': (text) => `\n\n${text.replace('\ufeff', '')}\n\n`,
    'spaces at line ends': (text) => text.replace(/(?=\r?\n)(?<!\r)/g, '  '),
    'tabs for indentation': (text) => text.replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2)),
    'no-break spaces after colons': (text) => text.replace(/^(name|tools|model): /gm, '$1:\u00a0'),
    'keys in capitals': (text) => text.replace(/^(name|description|tools|model):/gm, (key) => key.toUpperCase()),
    'curly quotes': (text) => text.replace(/"(Read|Bash)"/g, '“$1”'),
  }),
)('the sample reads the same with %s', async (_how, save) => {
  const files = Object.entries(sampleFiles()).map(([path, text]) => [path, save(text)]);
  expectSample(await (await startRig({ files: Object.fromEntries(files) })).ok('list_roles'));
});

test.each([
  ['description: Fixes issue #12 first', { description: 'Fixes issue #12 first' }],
  ['description: Reads logs. # for now', { description: 'Reads logs.' }],
  ['description: One\n  two', { description: 'One two' }],
  ['description: |\n  One\n  # two\nmodel: a', { description: 'One\n# two', models: ['a'] }],
  ['description: [beta] Plans: first', { description: '[beta] Plans: first' }],
  [
    'description: Says\nContext: here\nuser: hi\ntools: Read',
    { description: 'Says\nContext: here\nuser: hi', tools: ['Read'] },
  ],
  [
    'name: a\ndescription: Says\n<example>\nname: b\n</example>',
    { name: 'a', description: 'Says\n<example>\nname: b\n</example>' },
  ],
  ['description: Says\npriority: 1', { description: 'Says', ignored: ['priority'] }],
  ['name: 1.10', { name: '1.10' }],
  ['  name: set-in\n  tools: Read', { name: 'set-in', tools: ['Read'] }],
  ['tools:Read', { tools: ['Read'] }],
  ['tools: Read Grep', { tools: ['Read', 'Grep'] }],
  ['tools: Read,\n  Grep, # why\n', { tools: ['Read', 'Grep'] }],
  ['tools:\n- Read\n# - Bash\n- Grep', { tools: ['Read', 'Grep'] }],
  ['tools: Read, Bash(git diff:*, git log:*)', { tools: ['Read', 'Bash(git diff:*, git log:*)'] }],
  ['tools: *', { tools: ['*'] }],
  ['tools:', { tools: undefined }],
  ['allowed-tools: Read\ndisallowed_tools: Bash', { tools: ['Read'], disallowedTools: ['Bash'] }],
  [
    'description: Says\nuser: hi\nexcludeTools: write\ndisallowedTools: bash',
    { disallowedTools: ['bash', 'write'], ignored: [] },
  ],
  ['description: |\n  One\n  ---\n  Two\n  ---\ntools: Read', { description: 'One\n---\nTwo\n---', tools: ['Read'] }],
  [
    'description: 审查\ndisallowedTools：Write，Edit、Bash',
    { description: '审查', disallowedTools: ['Write', 'Edit', 'Bash'] },
  ],
  ['readonly: true\nthinkingLevel: low', { readOnly: true, thinking: 'low', ignored: [] }],
  ['read_only: false', { readOnly: false }],
  ['model: Claude Sonnet 4.5 (copilot)', { models: ['Claude Sonnet 4.5 (copilot)'] }],
  ['effort: max', { thinking: 'high', ignored: ['the thinking level max'] }],
  ['permissionMode: plan', { readOnly: true, ignored: [] }],
  ['permissionMode: bypassPermissions\ncolor: red', { readOnly: false, ignored: ['permissionMode'] }],
])('the header %j gives %j', async (header, fields) => {
  const { roles, problems } = await withHeader(header);
  expect(problems).toEqual([]);
  expect(roles).toMatchObject([{ instructions: 'The body.', ...fields }]);
});

test.each([
  ['---\nname: a\ntools: [Read, Bash\n---\n', 3, 'the brackets of tools do not match'],
  ['---\ntools:\n  write: false\n---\n', 2, 'tools must be a list of names'],
  ['---\ntools:\n\twrite: false\n---\n', 2, 'tools must be a list of names'],
  ['---\ntools: Read\ntools: Bash\n---\n', 3, 'tools is given twice'],
  ['---\njust words\n---\n', 2, 'this line of the header is not of the form "key: value"'],
  ['# Title\n\n---\ntools: Read\n---\n', 3, 'the header must come first in the file'],
  ['tools: Read\n---\nBody', 1, 'the header has no opening line'],
  ['\n---\ntools: Read\n', 2, 'the header has no closing line'],
  ['x'.repeat(1024 * 1024 + 1), 1, 'the file is over 1 MiB'],
])('bad role file %# is named with its line, and hides no other', async (text, line, cause) => {
  const { roles, problems } = await catalogOf({ '.claude/agents/bad.md': text, '.claude/agents/good.md': 'Good.' });
  expect(problems).toMatchObject([{ file: '.claude/agents/bad.md', line, cause }]);
  expect(roles.map(({ name }) => name)).toEqual(['good']);
});

test.each([
  ['.muster/teams/t.yaml', 'members:\n  - name: a\n    readonly: true\n', 3, /readonly/],
  ['.muster/teams/t.yaml', 'members:\n  - name: a\n  - name: A\n', 3, /two members are named A/],
  ['.muster/teams/t.yaml', 'members:\n  - name: lead\n', 2, /reserved/],
  ['.muster/teams/t.json', '{\n"members": [\n{ "name": "a", "thinking": "hard" }]}', 3, /thinking/],
  ['.muster/teams/t.yaml', 'name: t\nmembers: [\n', 2, /./],
  ['.pi/teams.yaml', 'one:\n  - ghost\n', 2, /one needs the role ghost/],
  ['.pi/teams.yaml', 'one:\n  a: b\n', 2, /list of role names/],
])('%s with %j is a problem at line %i', async (file, text, line, cause) => {
  const { templates, problems } = await catalogOf({ [file]: text });
  expect(templates).toEqual([]);
  expect(problems).toMatchObject([{ file, line, cause: expect.stringMatching(cause) }]);
});

test('a closing line that is indented by mistake still closes the header', async () => {
  const { roles } = await catalogOf({ '.claude/agents/it.md': '---\ntools: Read\n ---\nOne.\n\n---\nTwo.' });
  expect(roles).toMatchObject([{ tools: ['Read'], instructions: 'One.\n\n---\nTwo.' }]);
});

test("the workspace's role wins over the home folder's, and neither a README nor a hidden file is one", async () => {
  const { roles } = await catalogOf(
    { '.pi/agents/Same.md': 'Ours.', '.pi/agents/README.md': 'About.', '.pi/agents/._Same.md': '\0' },
    { '.claude/agents/same.md': 'Mine.', '.copilot/agents/a.agent.md': 'A.', '.pi/agent/agents/b.md': 'B.' },
  );
  expect(roles.map(({ file }) => file)).toEqual([
    '.pi/agents/Same.md',
    '~/.copilot/agents/a.agent.md',
    '~/.pi/agent/agents/b.md',
  ]);
});

test('a change counts at the next call, and links that form a circle do no harm', async () => {
  const rig = await startRig({ files: { '.claude/agents/a.md': 'A.' } });
  symlinkSync('..', join(rig.root, '.claude/agents/up'));
  expect((await rig.ok('list_roles')).roles).toEqual([{ file: '.claude/agents/a.md', name: 'a' }]);
  writeFiles(rig.root, { '.claude/agents/a.md': readFileSync(join(SAMPLE, 'workspace/.claude/agents/plain.md')) });
  expect((await rig.ok('list_roles')).roles).toMatchObject([{ name: 'plain' }]);
});
