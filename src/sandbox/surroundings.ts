import type { Workspace } from '../workspace/workspace';

/** What the sandbox takes from the Muster that it serves. */
export interface SandboxSurroundings {
  /** The folder of Muster's bundles, and the Node that runs them. */
  runtime: { dist: string; node: string };
  workspace: Pick<Workspace, 'root' | 'home' | 'shell'>;
  /** Holds the worktrees, the package caches and commands' kept output. */
  worktreeFolder(): string;
  /** The folders of Muster's journals, tokens and lasting answers. */
  ownFolders(): Promise<string[]>;
}
