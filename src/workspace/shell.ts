import type { SystemShell } from '../platform/shells';

/** The shell that runs a workspace's commands. */
export interface Shell extends SystemShell {
  /** The names of the editor's variables that no command may see, because they hold keys. */
  withheld?: () => string[];
}
