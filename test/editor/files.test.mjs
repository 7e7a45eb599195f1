import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call, sharedEditor } from '../support/editor/index.mjs';
import { numbered } from '../support/numbered.mjs';

/** Has a member make `calls` in one reply, and gives their outputs. */
async function outputsOf(editor, calls) {
  editor.model.script = ({ step }) => (step === 0 ? calls : 'Done.');
  await editor.callTool('team_create', { team_name: 'files', members: [{ name: 'ann', prompt: 'Go.' }] });
  return (await editor.model.request(({ step }) => step === 1)).results.map(({ output }) => output);
}

const TEXT = 'naïve\nold line\nend\n';
const SAVED = {
  'plain.txt': (text) => Buffer.from(text),
  'windows.txt': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'notepad.txt': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian.txt': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

const editorWith = sharedEditor({
  files: {
    ...Object.fromEntries(Object.entries(SAVED).map(([name, save]) => [name, save(TEXT)])),
    'latin.text': Buffer.from(TEXT, 'latin1'),
    'image.bin': Buffer.from([1, 0, 0, 2, 0, 0, 0, 9]),
    'draft.txt': 'saved\n',
    'broken.json': '{ "a": }\n',
    'closed.json': '{}\n',
  },
});

test('a file reads and searches the same however it was saved, and an edit keeps its encoding and line ends', async () => {
  const names = Object.keys(SAVED);
  const editor = await editorWith();
  const edit = (path) => call('edit_file', { path, old_text: 'old line\nend', new_text: 'new\nlines\nend' });

  const [found, latin, binary, ...rest] = await outputsOf(editor, [
    call('search_files', { pattern: '^naïve$', glob: '*.txt' }),
    edit('latin.text'),
    call('read_file', { path: 'image.bin' }),
    ...names.flatMap((path) => [call('read_file', { path }), edit(path)]),
  ]);

  expect(found.split('\n')).toEqual(names.toSorted().map((name) => `${name}:1:naïve`));
  expect(rest).toEqual(names.flatMap((name) => [numbered(TEXT), `Done: edit ${name}, at lines 2-4.`]));
  for (const name of names)
    expect(readFileSync(join(editor.folder, name)), name).toEqual(SAVED[name]('naïve\nnew\nlines\nend\n'));
  expect(latin).toContain('files.encoding');
  expect(readFileSync(join(editor.folder, 'latin.text'), 'latin1')).toBe(TEXT);
  expect(binary).toContain('not a text file');
});

test("unsaved changes and paths outside the folder are refused, and diagnostics are the editor's", async () => {
  const editor = await editorWith();
  await editor.evaluate(async ({ vscode }) => {
    const open = (name) =>
      vscode.window.showTextDocument(vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name), {
        preview: false,
      });
    await (await open('draft.txt')).edit((edit) => edit.insert(new vscode.Position(0, 0), 'typing '));
    await open('broken.json');
  });
  await expect
    .poll(() => editor.evaluate(({ vscode }) => vscode.languages.getDiagnostics().flatMap(([, all]) => all).length))
    .toBe(1);

  const outputs = await outputsOf(editor, [
    call('edit_file', { path: 'draft.txt', old_text: 'saved', new_text: 'changed' }),
    call('write_file', { path: '../escaped.txt', content: 'x' }),
    call('get_diagnostics', { path: 'broken.json' }),
    call('get_diagnostics', { path: 'closed.json' }),
  ]);

  expect(outputs).toEqual([
    expect.stringContaining('The user has unsaved changes in draft.txt'),
    expect.stringContaining('is outside the workspace'),
    'broken.json:1: error: Value expected',
    expect.stringContaining('has not analysed closed.json'),
  ]);
  expect(await editor.read('draft.txt')).toBe('saved\n');
});
