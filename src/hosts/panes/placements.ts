// All the places where a pane can open, and which of them `external` means.
import PQueue from 'p-queue';
import { ExpectedError } from '../../expected-error';
import { OR_USE_PANEL } from './control-program';
import { iterm2Placement } from './iterm2';
import { type Controls, InEditor, Multiplexer, type Opening, type Placement, type Where } from './placement';
import { tmuxPlacement } from './tmux';
import { weztermPlacement } from './wezterm';
import { zellijPlacement } from './zellij';

export const isInEditor = (where: Where): where is InEditor => InEditor.safeParse(where).success;

export interface Placements {
  detect(): Promise<Multiplexer>;
  at(where: Where): Controls & { open(opening: Opening): Promise<void> };
}

export function allPlacements(editor: Placement, env: NodeJS.ProcessEnv): Placements {
  const tell = (text: string): void => editor.tell(text);
  const external = {
    tmux: tmuxPlacement(env, tell),
    zellij: zellijPlacement(env, tell),
    wezterm: weztermPlacement(env),
    iterm2: iterm2Placement(env),
  };
  /** Placements act one at a time, because each first looks at the current state, such as the sessions or the focus. */
  const queue = new PQueue({ concurrency: 1 });

  return {
    async detect() {
      // Multiplexers come before terminals, because they run inside them.
      const around = Multiplexer.options.filter((name) => external[name].surroundsEditor);
      for (const name of new Set([...around, ...Multiplexer.options]))
        if (await external[name].isRunning()) return name;
      if (external.tmux.isInstalled()) return 'tmux';
      throw new ExpectedError(`None of tmux, Zellij, WezTerm and iTerm2 is running. Start one, ${OR_USE_PANEL}`);
    },
    at(where) {
      const controls = isInEditor(where) ? editor : external[where];
      // The editor's controls skip the queue. They may wait a long time for a terminal to be restored, and they move
      // the focus only when asked to.
      const inTurn = (act: () => Promise<void>): Promise<void> => (isInEditor(where) ? act() : queue.add(act));
      return {
        open: (opening) =>
          queue.add(() => (isInEditor(where) ? editor.open(opening, where) : external[where].open(opening))),
        show: (pane) => inTurn(() => controls.show(pane)),
        pressEscape: (pane) => inTurn(() => controls.pressEscape(pane)),
        retitle: (pane, title) => inTurn(() => controls.retitle(pane, title)),
      };
    },
  };
}
