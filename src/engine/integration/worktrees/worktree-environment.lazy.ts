// What keeps a worktree's commands to its own code. It loads when a worktree is first used.
export { copyFiles } from './copied-files';
export { restoreEditableInstalls } from './python-environments';
export { worktreeEnvironment } from './worktree-environment';
