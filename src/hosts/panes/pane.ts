// A pane is a terminal, in the editor or outside it, in which one agent runs under the launcher.
import type { Program } from '../../engine/ports/agent';

export type PaneEnding =
  /** The user closed the pane. */
  | { kind: 'closed' }
  | { kind: 'exited'; code: number }
  | { kind: 'killed'; signal: string }
  /** The program could not be started. */
  | { kind: 'unstarted'; error: string };

export interface Pane {
  /** Its terminal is one of the editor's own. Only the window that has it can show it or press a key in it. */
  readonly isInEditor: boolean;
  /** Never settles after `detach`. */
  ended: Promise<PaneEnding>;
  show(): Promise<void>;
  pressEscape(): Promise<void>;
  retitle(title: string): Promise<void>;
  /** Ends the agent and all that it started, and with them the pane. */
  close(): Promise<void>;
  /** Leaves the agent running, for a later window to attach to. */
  detach(): void;
}

export interface PaneRequest {
  /** The member's own folder. It holds everything that is needed to find the pane again. */
  folder: string;
  title: string;
  color?: string;
  cwd: string;
  program: Program;
  /** A folder that is removed when the agent has ended. */
  temporary?: string;
}

export interface Panes {
  open(request: PaneRequest): Promise<Pane>;
  /** Gives the pane that was opened for `folder`, if its agent is still running. */
  attach(folder: string): Promise<Pane | undefined>;
  /** Rejects if a process without the editor's terminals would have no place for a pane. */
  checkOutsideEditor(): Promise<void>;
}
