// Each agent gets a tab, because a tab's title stays when the agent sets its pane's.
import { controlProgram, succeeds } from './control-program';
import type { ExternalPlacement } from './placement';
import type { Whereabouts } from './protocol';

export function weztermPlacement(env: NodeJS.ProcessEnv): ExternalPlacement {
  const program = controlProgram('WezTerm', 'wezterm', env);
  // Without this option, the command starts an invisible server if WezTerm is not running.
  const cli = (args: string[], pane?: Whereabouts): Promise<string> =>
    program.run(['cli', '--no-auto-start', ...args], pane?.env);
  const isRunning = (): Promise<boolean> => succeeds(cli(['list']));

  async function actOn(pane: Whereabouts, command: string, ...args: string[]): Promise<void> {
    await cli([command, '--pane-id', pane.env.WEZTERM_PANE ?? '', ...args], pane);
  }

  return {
    surroundsEditor: Boolean(env.WEZTERM_PANE),
    isRunning,
    async open({ title, cwd, argv }) {
      const what = ['--cwd', cwd, '--', ...argv];
      const id = await cli(['spawn', ...what]).catch(async (error: unknown) => {
        if (!(await isRunning())) throw error;
        // It has no current pane, and so no window to add a tab to.
        return cli(['spawn', '--new-window', ...what]);
      });
      // This fails if the pane has already gone, which its launcher reports.
      await succeeds(cli(['set-tab-title', '--pane-id', id, '--', title]));
    },
    show: (pane) => actOn(pane, 'activate-pane'),
    pressEscape: (pane) => actOn(pane, 'send-text', '--no-paste', '\u001b'),
    retitle: (pane, title) => actOn(pane, 'set-tab-title', '--', title),
  };
}
