// The code that keeps a worktree's commands from using other checkouts. It loads when a worktree is first used.
export { copyFiles } from './copied-files';
export { restoreEditableInstalls } from './python-environments';
export { worktreeEnvironment } from './worktree-environment';
