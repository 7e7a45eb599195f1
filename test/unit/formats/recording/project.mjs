// The user's repository, as every recorded team first finds it.
import { commitAll, git, writeFiles } from '../../../support/repository.mjs';
import { COMMITTED, UNCOMMITTED } from '../stored-goal.mjs';

export function makeProject(root) {
  writeFiles(root, COMMITTED);
  git(root, 'init', '--initial-branch=main', '--template=');
  commitAll(root);
  writeFiles(root, UNCOMMITTED);
  git(root, 'add', 'staged.txt');
}
