import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { answering } from '../support/agents/own-server.mjs';
import { call, sharedEditor } from '../support/editor/index.mjs';
import { startFromForm } from '../support/editor/start-form.mjs';
import { writeFiles } from '../support/repository.mjs';
import { expectSample, sampleFiles } from '../support/role-sample.mjs';

const editorWith = sharedEditor({ files: sampleFiles(), settings: { 'muster.defaultModel': 'scripted/model' } });

const problems = (editor) =>
  editor.evaluate(({ vscode }) =>
    vscode.languages
      .getDiagnostics()
      .flatMap(([uri, all]) => all.map(({ range }) => `${uri.path.split('/').at(-1)}:${range.start.line + 1}`))
      .sort(),
  );

test.each(
  Object.entries({
    'UTF-16 with CRLF': (text) => Buffer.from(`\ufeff${text.replace(/\r?\n/g, '\r\n')}`, 'utf16le'),
    'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'UTF-8 with a byte order mark': (text) => `\ufeff${text}`,
  }),
)('the sample reads the same in %s', async (_how, save) => {
  const editor = await editorWith();
  for (const [path, text] of Object.entries(sampleFiles())) await editor.write(path, save(text.replace('\ufeff', '')));
  expectSample((await editor.callTool('list_roles')).value);
});

test('Problems follows the files of the workspace and of the home folder', async () => {
  const editor = await editorWith();
  await expect.poll(() => problems(editor)).toEqual(['unclosed.md:1']);
  await editor.write('.claude/agents/unclosed.md', '---\nname: mended\n---\n');
  await editor.write('.muster/teams/pair.yaml', 'members:\n  - name: ann\n    modle: big\n');
  await expect.poll(() => problems(editor)).toEqual(['pair.yaml:3']);

  const home = join(inject('editorServer').folder, 'home');
  const removeOwn = () =>
    Promise.all(['.claude', '.pi'].map((name) => rm(join(home, name), { recursive: true, force: true })));
  onTestFinished(removeOwn);
  writeFiles(home, {
    '.claude/agents/own.md': '---\nname: own\ntools: [Read\n---\n',
    '.pi/teams.yaml': 'good: [plain]\nbad: [nobody]\n',
  });
  // The editor looks every five seconds for a watched folder that does not exist yet.
  await expect.poll(() => problems(editor)).toEqual(['own.md:3', 'pair.yaml:3', 'teams.yaml:2']);
  await editor.command('workbench.actions.view.problems');
  await editor.page.getByText('the brackets of tools do not match').waitFor();
  await writeFile(join(home, '.pi/teams.yaml'), 'good: [plain]\n');
  await expect.poll(() => problems(editor)).toEqual(['own.md:3', 'pair.yaml:3']);

  await removeOwn();
  await rm(join(editor.folder, '.muster'), { recursive: true });
  await expect.poll(() => problems(editor)).toEqual([]);
});

test('a spawned role keeps its limits, and shows what is not applied', async () => {
  const editor = await editorWith(({ step, results }) =>
    step === 0 ? call('write_file', { path: 'no.txt', content: '' }) : results[0].output,
  );
  await editor.command('muster.createTeam', 'crew');
  await editor.palette('Muster: Spawn Teammate');
  await editor.pick('windows');
  await editor.answer('Its name', 'ann');
  await editor.answer('first message', 'Write no.txt.');
  await editor.palette('Muster: Show Team');
  await editor.rows(/ann.*role partly applied/).waitFor();
  await editor.webview().getByRole('feed').getByText('NOT_ALLOWED: write_file').waitFor();
  await expect(editor.read('no.txt')).rejects.toThrow('ENOENT');
  await editor.palette('Muster: Check Setup');
  await editor.webview(1).getByText('the model sonnet, which is not available here').waitFor();
});

test('a team starts from a template, is saved as one, and starts from that', async () => {
  const editor = await editorWith(() => 'Nothing to do.');
  async function startFrom(template) {
    await startFromForm(editor, 'Look at it', { Template: template });
    await editor.rows(/^upkeep/).waitFor();
  }
  await startFrom('review');
  await editor.callTool('spawn_teammate', { name: 'scout', role: 'finder' }, { as: 'user' });
  await editor.palette('Muster: Save Team as Template');
  await editor.answer("The template's name", 'Our Review');
  await editor.page.getByRole('tab', { name: 'our-review.yaml' }).waitFor();

  await editor.clear();
  await startFrom('Our Review');
  await editor.rows(/^scout/).waitFor();
});

test("a member calls a tool of the user's MCP server, through the queue", async () => {
  const editor = await editorWith(({ step, results }) =>
    step === 0 ? call('mcp_docs_search', { query: 'tabs' }) : results[0].output,
  );
  const inputSchema = { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] };
  const docs = answering({
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'docs', version: '1' },
    },
    'tools/list': { tools: [{ name: 'search', description: 'Searches the docs.', inputSchema }] },
    'tools/call': { content: [{ type: 'text', text: 'Use spaces.' }] },
  });
  await editor.write('.vscode/mcp.json', JSON.stringify({ servers: { docs } }));
  await editor.palette('MCP: List Servers');
  await editor.pick('docs');
  await editor.pick('Start Server');
  const tools = () => editor.evaluate(({ vscode }) => vscode.lm.tools.map(({ name }) => name));
  await expect.poll(tools).toContain('mcp_docs_search');

  const members = [{ name: 'ann', role: 'api', prompt: 'Tabs or spaces?' }];
  await editor.callTool('team_create', { team_name: 'crew', members });
  await editor.palette('Muster: Show Team');
  await editor.rows('mcp_docs_search').first().waitFor();
  await editor.answerApproval('Allow', 'mcp_docs_search');
  await editor.dialog('search').waitFor();
  await editor.dialogAction('Yes', 'search');
  await editor.rows('1 message for the lead').waitFor();
  expect((await editor.callTool('read_inbox')).value.messages[0].content).toBe('Use spaces.');
});
