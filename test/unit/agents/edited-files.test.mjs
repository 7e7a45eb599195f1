import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judgeFiles } from '../../../src/hosts/agent/edited-files';
import { scratchFolder } from '../../support/rig.mjs';

const WORKTREE = '.local/state/muster/worktrees/7eb0ee7c/2';

test.for([
  [WORKTREE, 'a.txt', false],
  [WORKTREE, '.vscode/tasks.json', true],
  [`${WORKTREE}/.vscode`, 'tasks.json', true],
  [WORKTREE, '../../../answers.json', true],
  ['.local/state/muster', 'answers.json', true],
])("under auto, in the command's folder %s, whether an edit of %s asks is %s", async ([folder, path, asks]) => {
  const home = scratchFolder({ [`${WORKTREE}/.vscode/tasks.json`]: '{}' });
  const worktree = folder.startsWith(WORKTREE) ? join(home, WORKTREE) : undefined;
  expect((await judgeFiles('auto', { cwd: join(home, folder), worktree }, [path])) !== undefined).toBe(asks);
});

test("a folder that is only named like a worktree is one of Muster's own", async () => {
  const cwd = join(scratchFolder(), WORKTREE);
  expect(await judgeFiles('auto', { cwd }, ['a.txt'])).toContain('can grant permissions');
});
