// A placement gives the launcher a terminal. It knows nothing of the agent, and never ends one: the launcher does.
import * as z from 'zod';
import type { Whereabouts } from './protocol';

export const InEditor = z.enum(['panel', 'split', 'editor']);
export type InEditor = z.infer<typeof InEditor>;
export const Multiplexer = z.enum(['tmux', 'zellij', 'wezterm', 'iterm2']);
export type Multiplexer = z.infer<typeof Multiplexer>;
export const Where = z.union([InEditor, Multiplexer]);
export type Where = z.infer<typeof Where>;
/** The values of `muster.terminal`. */
export type PlacementSetting = Where | 'external';

export interface Opening {
  /** One line with no control characters, but otherwise any text. */
  title: string;
  /** The id of a theme colour, for a terminal in the editor. */
  color?: string;
  cwd: string;
  /** The program and its arguments, which are run without a shell. */
  argv: [string, ...string[]];
}

/**
 * A pane is found from what its launcher reports, so there is no state to keep between calls or to lose in a reload.
 */
export interface Controls {
  show(pane: Whereabouts): Promise<void>;
  pressEscape(pane: Whereabouts): Promise<void>;
  retitle(pane: Whereabouts, title: string): Promise<void>;
}

/** The editor's own terminals. */
export interface Placement extends Controls {
  /** Leaves the focus where it is. */
  open(opening: Opening, where: InEditor): Promise<void>;
  /** Whether a terminal that is opened now will be gone after a reload. */
  isTransient?(): boolean;
  /** Tells the user where a pane outside the editor has gone. */
  tell(text: string): void;
}

export interface ExternalPlacement extends Controls {
  /** Whether the editor was started from inside it. */
  surroundsEditor: boolean;
  isRunning(): Promise<boolean>;
  /** Rejects with the cause and the next step. */
  open(opening: Opening): Promise<void>;
}
