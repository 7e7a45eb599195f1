// The editor's git extension finds worktrees by itself. Muster's must not show in Source Control or count in its badge.
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { openEditor, worktreeFolders } from '../../support/editor/index.mjs';
import { GOAL, reportedGoalOptions, reportedGoalScript } from '../../support/editor/reported-goal.mjs';
import { git } from '../../support/repository.mjs';

/** The repositories that the git extension has open, each with the names of its changed files. */
async function changesByRepository(editor) {
  const repositories = await editor.evaluate(async ({ vscode }) => {
    const api = (await vscode.extensions.getExtension('vscode.git').activate()).getAPI(1);
    return api.repositories.map(({ rootUri, state }) => [
      rootUri.fsPath,
      [...state.indexChanges, ...state.workingTreeChanges].map(({ uri }) => uri.fsPath),
    ]);
  });
  return Object.fromEntries(repositories.map(([root, files]) => [basename(root), files.map((file) => basename(file))]));
}

test("Source Control shows the user's own worktree and changes, and none of the team's until Apply", async () => {
  const editor = await openEditor({
    ...reportedGoalOptions,
    script: reportedGoalScript,
    settings: { ...reportedGoalOptions.settings, 'git.detectWorktrees': true },
  });
  await editor.write('mine.txt', 'mine\n');
  await editor.command('muster.startTeam', GOAL);
  await editor.command('muster.showBoard');
  const page = await editor.view('Team');
  await page.locator('.queue').getByRole('button', { name: 'Reply' }).click();
  await page.getByLabel('Answer formatter').fill('Always an array.');
  await page.getByLabel('Answer formatter').press('Enter');
  await page.getByRole('button', { name: 'Apply 7 Files' }).waitFor();

  await editor.command('muster.reviewChanges');
  await expect.poll(() => editor.diffFiles()).toContain('README.md');
  await editor.command('muster.openResultTerminal');
  await editor.terminal(/[$#]/).waitFor();
  await editor.typeInTerminal('touch by-hand.txt && git status --short');
  await editor.terminal(/\?\?\sby-hand/).waitFor();
  expect(worktreeFolders().length).toBeGreaterThan(3);

  // Made last, so that when the editor shows this worktree, it has had its chance to find the team's.
  git(editor.folder, 'worktree', 'add', '--detach', join(editor.scratch, 'own-worktree'));
  await editor.command('git.refresh');
  await expect.poll(() => changesByRepository(editor)).toEqual({ project: ['mine.txt'], 'own-worktree': [] });
  await editor.command('workbench.view.scm');
  await editor.sourceControlRows('mine.txt').waitFor();
  await expect.poll(() => editor.badge('Source Control')).toBe('1');

  await editor.command('muster.showBoard');
  await (await editor.view('Team')).getByRole('button', { name: 'Apply 7 Files' }).click();
  await expect.poll(() => editor.badge('Source Control')).toBe('8');
  expect(Object.keys(await changesByRepository(editor)).sort()).toEqual(['own-worktree', 'project']);
});
