// The panes' modules are loaded into the extension host by themselves, so that a stand-in can be the agent.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bundleForHost } from '../../scripts/build.mjs';
import { killAll, processTree } from '../../scripts/process-tree.mjs';
import { root } from '../../scripts/project.mjs';
import { isRunning, paneScratch } from '../support/agents/panes.mjs';
import { openEditor } from '../support/editor/index.mjs';

function loadPanes({ vscode, require, memory }, dist) {
  function load(file) {
    const module = {};
    const source = require('node:fs').readFileSync(`${dist}/${file}`, 'utf8');
    new Function('module', 'require', source)(module, (name) => (name === 'vscode' ? vscode : require(name)));
    return module.exports;
  }
  memory.open = {};
  memory.panes = load('panes.js').createPanes({
    runtime: { dist, node: process.execPath },
    placement: () => memory.where,
    editor: load('placement.js').editorPlacement(),
    env: process.env,
  });
}

test('panes open in the panel, side by side and in the editor area, and are the same after a reload', async () => {
  const { scratch, member } = await paneScratch();
  await bundleForHost(join(root, 'src/hosts/panes/index.ts'), join(scratch, 'panes.js'));
  await bundleForHost(join(root, 'src/editor/adapters/editor-placement.ts'), join(scratch, 'placement.js'));
  const editor = await openEditor({ files: { 'a.txt': '' } });
  await editor.evaluate(loadPanes, scratch);

  const names = () => editor.evaluate(({ vscode }) => vscode.window.terminals.map(({ name }) => name).sort());
  const act = (name, method, ...args) =>
    editor.evaluate(({ memory }, call) => memory.open[call.name][call.method](...call.args), { name, method, args });
  const ending = (name) => editor.evaluate(({ memory }, which) => memory.open[which].ended, name);
  const typed = () =>
    editor.evaluate(({ vscode }) =>
      vscode.workspace.textDocuments.find(({ fileName }) => fileName.endsWith('a.txt')).getText(),
    );
  const screens = (part) =>
    editor.page.locator(`.part.${part} .xterm-rows:visible`, { hasText: 'agent ready' }).count();

  await editor.evaluate(
    async ({ vscode }, path) => void (await vscode.window.showTextDocument(vscode.Uri.file(path))),
    join(editor.folder, 'a.txt'),
  );
  const members = {};
  const placements = { panel: 'panel', left: 'split', right: 'split', area: 'editor' };
  for (const [name, where] of Object.entries(placements)) {
    const { request, input, started } = await member(name);
    await editor.evaluate(
      async ({ memory }, given) => {
        memory.where = given.where;
        memory.open[given.name] = await memory.panes.open(given.request);
      },
      { name, where, request },
    );
    members[name] = { request, input, agent: await started() };
    const processes = processTree(members[name].agent.ppid);
    onTestFinished(() => killAll(processes));
    await editor.page.keyboard.type('x');
    await expect
      .poll(typed, { message: `the focus after opening ${name}` })
      .toBe('x'.repeat(Object.keys(members).length));
  }
  const titles = ['team: area', 'team: left', 'team: panel', 'team: right'];
  expect(await names()).toEqual(titles);
  await expect.poll(() => screens('panel')).toBe(2);
  await expect.poll(() => screens('editor')).toBe(1);

  await editor.command('workbench.action.files.saveAll');
  await editor.reload();
  await editor.evaluate(loadPanes, scratch);
  for (const [name, { request, input }] of Object.entries(members)) {
    await editor.evaluate(
      async ({ memory }, given) => void (memory.open[given.name] = await memory.panes.attach(given.folder)),
      { name, folder: request.folder },
    );
    await act(name, 'pressEscape');
    await expect.poll(input).toContain('\u001b');
  }
  await expect.poll(names).toEqual(titles);

  await act('left', 'retitle', 'new: left');
  await act('left', 'show');
  await expect.poll(names).toEqual(['new: left', 'team: area', 'team: panel', 'team: right']);

  await act('panel', 'show');
  await expect.poll(() => editor.evaluate(({ vscode }) => vscode.window.activeTerminal?.name)).toBe('team: panel');
  await editor.command('workbench.action.terminal.kill');
  expect(await ending('panel')).toEqual({ kind: 'closed' });
  process.kill(members.left.agent.pid, 'SIGKILL');
  expect(await ending('left')).toEqual({ kind: 'killed', signal: 'SIGKILL' });
  await act('right', 'close');
  await act('area', 'close');
  await expect.poll(names).toEqual([]);
  await expect
    .poll(() => ['panel', 'right', 'area'].filter((name) => isRunning(members[name].agent.child)))
    .toEqual([]);
});
