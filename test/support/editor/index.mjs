// What an editor test imports. Each opens the packaged Muster in a real editor, on a scratch project:
//
//   const editor = await openEditor({ files: { 'a.txt': 'one' }, script: () => 'Hello.' });
//   await editor.chat('@team say hello');
//   await editor.reply('Hello.').waitFor();
//
// launch.mjs has the options, workbench.mjs and editor-window.mjs what a window can do, scripted-model.mjs the model.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, inject, onTestFinished } from 'vitest';
import { root } from '../../../scripts/project.mjs';
import { launchEditor } from './launch.mjs';

export { call } from '../script.mjs';
export { providerError } from './scripted-model.mjs';

/** The tour's project, for the `project` option. */
export const sample = join(root, 'tour/sample');

/** An editor that closes when the test ends. A failed test leaves a picture and Muster's log in out/failures/. */
export async function openEditor(options) {
  const editor = await launchEditor(inject('editorServer'), options);
  afterTest(editor, () => editor.close());
  return editor;
}

/**
 * One window for the tests of a file or a `describe`, because loading one takes longer than most tests. Each test calls
 * the result with its script, and finds no live team, open editor or chat. Files and archived teams stay.
 */
export function sharedEditor(options) {
  let editor;
  async function close() {
    await editor?.close();
    editor = undefined;
  }
  afterAll(close);

  return async (script) => {
    if (editor) await editor.clear();
    editor ??= await launchEditor(inject('editorServer'), options);
    editor.model.startOver(script);
    afterTest(editor, (failed) => failed && close());
    return editor;
  };
}

function afterTest(editor, finish) {
  onTestFinished(async ({ task }) => {
    const failed = task.result?.state === 'fail';
    try {
      if (failed) await keepEvidence(editor, task.name);
    } finally {
      await finish(failed);
    }
    expect(editor.model.invalid.splice(0), 'requests that a real provider would refuse').toEqual([]);
  });
}

const globalStorage = () => join(inject('editorServer').folder, 'data/User/globalStorage/muster.muster');

/** The worktrees that are on disk, where `muster.worktreeFolder` is not set. */
export function worktreeFolders() {
  const foldersIn = (parent) =>
    readdirSync(parent, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => join(parent, name));
  return foldersIn(join(globalStorage(), 'worktrees'))
    .flatMap(foldersIn)
    .filter((folder) => existsSync(join(folder, '.git')));
}

/** Where Muster keeps the teams of the editor's project, by its own index. */
export function teamsFolder(editor) {
  const index = join(globalStorage(), 'workspaces');
  const locations = readdirSync(index).map((name) => JSON.parse(readFileSync(join(index, name), 'utf8')));
  return locations.find(({ folder }) => folder === editor.folder).teams;
}

async function keepEvidence(editor, test) {
  const folder = join(root, 'out/failures');
  const stem = join(folder, test.replace(/\W+/g, '-').slice(0, 80));
  await mkdir(folder, { recursive: true });
  await writeFile(`${stem}.log`, await editor.log());
  for (const [index, page] of editor.page.context().pages().entries())
    await page.screenshot({ path: `${stem}-${index + 1}.png` });
}
