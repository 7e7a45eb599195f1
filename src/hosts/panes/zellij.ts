// Zellij's commands act only on the focused pane, so a pane is reached by moving the focus there, and then back.
import { ExpectedError } from '../../expected-error';
import { controlProgram, OR_USE_PANEL } from './control-program';
import type { ExternalPlacement } from './placement';
import type { Whereabouts } from './protocol';

const ESCAPE = '27';

type Action = (...args: string[]) => Promise<string>;

/**
 * Returns a pane only if all attached clients have the focus on it, because it is not known which client a command acts
 * for.
 */
async function focused(action: Action): Promise<string | undefined> {
  const panes = new Set((await action('list-clients')).match(/(?<=^\d+\s+)\w+/gm));
  return panes.size === 1 ? [...panes][0] : undefined;
}

async function focusInTab(action: Action, id: string): Promise<boolean> {
  const seen = new Set<string>();
  for (let at = await focused(action); at !== undefined && !seen.has(at); at = await focused(action)) {
    if (at === id) return true;
    seen.add(at);
    await action('focus-next-pane');
  }
  return false;
}

async function focus(action: Action, id: string): Promise<boolean> {
  if (await focusInTab(action, id)) return true;
  for (let tabs = (await action('query-tab-names')).split('\n').length; tabs > 0; tabs--) {
    await action('go-to-next-tab');
    if (await focusInTab(action, id)) return true;
  }
  return false;
}

async function keepingFocus(action: Action, act: () => Promise<unknown>): Promise<void> {
  const before = await focused(action);
  try {
    await act();
  } finally {
    if (before !== undefined) await focus(action, before);
  }
}

export function zellijPlacement(env: NodeJS.ProcessEnv, tell: (text: string) => void): ExternalPlacement {
  const program = controlProgram('Zellij', 'zellij', env);
  const actionIn =
    (session = ''): Action =>
    (...args) =>
      program.run([`--session=${session}`, 'action', ...args]);
  let announced = env.ZELLIJ_SESSION_NAME;

  async function findSession(): Promise<string | undefined> {
    const listing = await program.run(['list-sessions', '--no-formatting']).catch(() => '');
    const live: string[] = listing.match(/^.+(?= \[Created (?!.*EXITED))/gm) ?? [];
    return live.find((name) => name === announced) ?? live[0];
  }

  async function show({ env: pane }: Whereabouts): Promise<void> {
    if (await focus(actionIn(pane.ZELLIJ_SESSION_NAME), `terminal_${pane.ZELLIJ_PANE_ID ?? ''}`)) return;
    const attach = `zellij attach ${pane.ZELLIJ_SESSION_NAME ?? ''}`;
    throw new ExpectedError(
      `The agent's pane could not be reached. Have just one terminal attached to Zellij ("${attach}").`,
    );
  }

  function actOn(pane: Whereabouts, ...args: string[]): Promise<void> {
    const action = actionIn(pane.env.ZELLIJ_SESSION_NAME);
    return keepingFocus(action, () => show(pane).then(() => action(...args)));
  }

  return {
    surroundsEditor: Boolean(env.ZELLIJ_SESSION_NAME),
    isRunning: async () => (await findSession()) !== undefined,
    async open({ title, cwd, argv }) {
      program.locate();
      const session = await findSession();
      if (session === undefined)
        throw new ExpectedError(`Zellij has no session. Run "zellij" in a terminal, ${OR_USE_PANEL}`);
      const action = actionIn(session);
      await keepingFocus(action, () =>
        action('new-pane', '--close-on-exit', `--name=${title}`, `--cwd=${cwd}`, '--', ...argv),
      );
      if (session !== announced) tell(`Agents run in the Zellij session "${session}".`);
      announced = session;
    },
    show,
    pressEscape: (pane) => actOn(pane, 'write', ESCAPE),
    retitle: (pane, title) => actOn(pane, 'rename-pane', '--', title),
  };
}
