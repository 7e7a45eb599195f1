// Each agent gets a window of its own, so that the user's layout stays as it is and no number of agents is too many.
import { controlProgram, succeeds } from './control-program';
import type { ExternalPlacement } from './placement';
import type { Whereabouts } from './protocol';

const OWN_SESSION = 'muster';

/** tmux takes a semicolon at the end of any argument for the end of a command. */
const literal = (argument: string): string => argument.replace(/;$/, '\\;');
/** tmux reads a name as a format string, in which `#(…)` runs a command. */
const unformatted = (title: string): string => title.replaceAll('#', '##');

export function tmuxPlacement(
  env: NodeJS.ProcessEnv,
  tell: (text: string) => void,
): ExternalPlacement & { isInstalled(): boolean } {
  const program = controlProgram('tmux', 'tmux', env);
  const tmux = (commands: string[][], pane?: Whereabouts): Promise<string> =>
    program.run(['-u', ...commands.flatMap((command) => [...command.map(literal), ';'])], pane?.env);
  const target = (pane: Whereabouts): string[] => ['-t', pane.env.TMUX_PANE ?? ''];
  const isRunning = (): Promise<boolean> => succeeds(tmux([['has-session']]));

  return {
    surroundsEditor: Boolean(env.TMUX),
    isInstalled: program.isInstalled,
    isRunning,
    async open({ title, argv }) {
      const window = ['-d', '-P', '-F', '#{pane_id}', '-n', unformatted(title), '--', ...argv];
      let id: string;
      try {
        id = await tmux([['new-window', ...window]]);
      } catch (error) {
        if (await isRunning()) throw error;
        id = await tmux([['new-session', '-s', OWN_SESSION, '-x', '160', '-y', '48', ...window]]);
        tell(`Agents run in a new tmux session. To see them, run "tmux attach -t ${OWN_SESSION}" in a terminal.`);
      }
      // This fails only if the pane has already gone, which its launcher reports.
      await succeeds(
        tmux([
          ['set-option', '-w', '-t', id, 'remain-on-exit', 'off'],
          ['set-option', '-w', '-t', id, 'allow-rename', 'off'],
          ['select-pane', '-t', id, '-T', unformatted(title)],
        ]),
      );
    },
    async show(pane) {
      const answer = await tmux(
        [
          ['select-window', ...target(pane)],
          ['select-pane', ...target(pane)],
          ['display-message', '-p', ...target(pane), '#{session_attached} #{session_name}'],
        ],
        pane,
      );
      if (answer.startsWith('0 ')) tell(`The agent is in tmux. To see it, run "tmux attach -t ${answer.slice(2)}".`);
    },
    async pressEscape(pane) {
      // If the user has scrolled back, the pane is in copy mode, and the key would only leave that mode.
      await tmux(
        [
          ['copy-mode', '-q', ...target(pane)],
          ['send-keys', ...target(pane), 'Escape'],
        ],
        pane,
      );
    },
    async retitle(pane, title) {
      await tmux(
        [
          ['rename-window', ...target(pane), '--', unformatted(title)],
          ['select-pane', ...target(pane), '-T', unformatted(title)],
        ],
        pane,
      );
    },
  };
}
