// A tmux server of a test's own. Give its `env` to `createPanes`, and panes open in it:
//
//   const tmux = await startTmux({ env: { PATH, HOME } });
//   onTestFinished(() => tmux.close());
//   await expect.poll(() => tmux.screen('team: scout')).toContain('ready');
import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { delimiter, dirname } from 'node:path';
import { promisify } from 'node:util';
import { ensureMultiplexer } from '../../../scripts/multiplexers.mjs';
import { killAll, processTree } from '../../../scripts/process-tree.mjs';

const PLACEHOLDER = 'placeholder';

/** `env` is all that the server and its panes inherit. With `running: false`, the server is left for Muster to start. */
export async function startTmux({ env: given = { PATH: process.env.PATH }, running = true } = {}) {
  const program = ensureMultiplexer('tmux');
  // The path of a socket must be short.
  const folder = await mkdtemp('/tmp/muster-tmux-');
  const PATH = [given.PATH, dirname(program)].filter(Boolean).join(delimiter);
  const env = { HOME: folder, LANG: 'C.UTF-8', ...given, PATH, TMUX_TMPDIR: folder };
  delete env.TMUX;
  delete env.TMUX_PANE;
  const run = async (...args) => (await promisify(execFile)(program, ['-u', ...args], { env })).stdout;

  async function panes() {
    const listing = await run('list-panes', '-a', '-F', '#{pane_id} #{window_name}').catch(() => '');
    return [...listing.matchAll(/^(%\d+) (.*)$/gm)]
      .map(([, id, title]) => ({ id, title }))
      .filter(({ title }) => title !== PLACEHOLDER);
  }
  async function idOf(title) {
    const pane = (await panes()).findLast((one) => one.title === title);
    if (!pane) throw new Error(`No pane is titled "${title}".`);
    return pane.id;
  }

  if (running)
    await run('-f', '/dev/null', 'new-session', '-d', '-x', '160', '-y', '50', '-n', PLACEHOLDER, 'cat', '-');
  return {
    env,
    run,
    titles: async () => (await panes()).map(({ title }) => title),
    /** What the pane shows now. With `history`, also what has scrolled away. */
    screen: async (title, { history = false } = {}) =>
      run('capture-pane', '-p', '-J', ...(history ? ['-S', '-'] : []), '-t', await idOf(title)),
    /** Each of `keys` is text, or tmux's name for a key, such as Enter, Escape, Down or C-c. */
    type: async (title, ...keys) => void (await run('send-keys', '-t', await idOf(title), '--', ...keys.flat())),
    /** Closes the pane, as a user would. */
    kill: async (title) => void (await run('kill-pane', '-t', await idOf(title))),
    /** Ends the server and all that runs in it. */
    async close() {
      const pid = Number(await run('display-message', '-p', '#{pid}').catch(() => ''));
      if (pid) killAll(processTree(pid));
      await rm(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
