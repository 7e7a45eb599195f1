import { expect, test } from 'vitest';
import { sharedEditor } from '../support/editor/index.mjs';
import { startFromForm } from '../support/editor/start-form.mjs';

const editorWith = sharedEditor({
  files: {
    '.claude/agents/reviewer.md': '---\ntools: Read\n---\n',
    '.muster/teams/pair.yaml': 'members:\n  - name: ann\n    role: reviwer\n  - name: bob\n    role: scribe\n',
  },
  settings: { 'muster.defaultModel': 'scripted/model' },
});

test('a bad entry is named, and a bad budget pauses the team until it is mended', async () => {
  const editor = await editorWith(() => 'Nothing to do.');
  await editor.configure('muster.prices', { 'a/b': { input: 1, output: 2, currency: 'USD' } });
  await editor.notification('muster.prices["a/b"].currency is not a field').waitFor();
  await editor.write('.vscode/settings.json', '{\n  "muster.budget.costs": 0.02\n}\n');
  await editor.notification('Write "muster.budget.cost"').waitFor();
  await editor.write('.vscode/settings.json', '{\n  "muster.budget.cost": "0.02"\n}\n');
  await editor.notification('must be a number, without quotes').waitFor();

  await editor.command('muster.startTeam', 'Look at it');
  await editor.rowAction('Open Settings', 'a setting is not valid');
  await editor.page.locator('.view-line', { hasText: '"0.02"' }).waitFor();
  expect(editor.model.requests).toEqual([]);

  await editor.write('.vscode/settings.json', '{\n  "muster.budget.cost": 0.02\n}\n');
  await editor.notification('The cost budget of $0.02 cannot be enforced').waitFor();
  await editor.notification('has finished its goal').waitFor();
  await editor.palette('Muster: Check Setup');
  await editor.webview(1).getByText('List prices are those of').waitFor();
});

test('a misspelt role is in Problems, and is asked about before its team starts', async () => {
  const editor = await editorWith(() => 'Nothing to do.');
  await editor.command('workbench.actions.view.problems');
  await editor.page.getByText('Did you mean "reviewer"?').waitFor();
  await startFromForm(editor, 'Look at it', { Template: 'pair' });
  await editor.dialogAction('Use "reviewer"', 'reviwer');
  await editor.rows(/^ann/).waitFor();
  const { members } = (await editor.callTool('list_teammates')).value;
  expect(members.map(({ role }) => role)).toEqual([undefined, 'reviewer', 'scribe']);
});

test('a program that starts such a template is not kept at a dialog, and the user is told', async () => {
  const editor = await editorWith(() => 'Nothing to do.');
  await editor.command('muster.startFromTemplate', { template: 'pair', text: 'Look at it' });
  await editor.notification('No role file defines the role "reviwer"').waitFor();
  const { members } = (await editor.callTool('list_teammates')).value;
  expect(members.map(({ role }) => role)).toEqual([undefined, 'reviwer', 'scribe']);
});
