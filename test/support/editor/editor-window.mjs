import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { processTree } from '../../../scripts/process-tree.mjs';
import { root } from '../../../scripts/project.mjs';
import { Workbench } from './workbench.mjs';

const { commands, menus } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).contributes;
const isHidden = (id) => menus.commandPalette.some(({ command, when }) => command === id && when === 'false');

/** A window together with its extension host. */
export class EditorWindow extends Workbench {
  #link;
  #leftovers;
  #host;

  /** Processes that may outlive their extension host are added to `leftovers`, for the owner to end. */
  constructor(page, link, leftovers) {
    super(page);
    this.#link = link;
    this.#leftovers = leftovers;
  }

  /** Resolves once Muster is active and the models are on offer. */
  load(url) {
    return this.#changeHost(() => this.page.goto(url));
  }

  /**
   * Runs `action({ vscode, muster, require, memory }, argument)` in the extension host. It is sent as text, so it sees
   * no variable of the test's; `argument` and the result travel as JSON. `muster` is the exported API, and `memory`
   * an object that lasts as long as the host.
   */
  evaluate(action, argument) {
    return this.#host.peer.call('evaluate', { source: String(action), argument });
  }

  /** Runs a command by its id, and waits for it to end. */
  command(id, ...args) {
    return this.evaluate(({ vscode }, all) => vscode.commands.executeCommand(...all), [id, ...args]);
  }

  /** A command of Muster's that the palette does not list is started as a keybinding would start it. */
  palette(title) {
    const hidden = commands.find((one) => `Muster: ${one.title}` === title && isHidden(one.command));
    if (!hidden) return super.palette(title);
    return this.evaluate(({ vscode }, id) => void vscode.commands.executeCommand(id), hidden.command);
  }

  /** Gives the tool's `{ ok, value }` or `{ ok, error }`. */
  callTool(name, input = {}, options = {}) {
    return this.evaluate(({ muster }, all) => muster.callTool(...all), [name, input, options]);
  }

  /** Sets a user setting, or with no `value` removes it. */
  configure(name, value) {
    const update = ({ vscode }, given) => vscode.workspace.getConfiguration().update(given.name, given.value, true);
    return this.evaluate(update, { name, value });
  }

  /** Archives the live teams, and closes what is open, saved or not. */
  clear() {
    return this.evaluate(async ({ vscode: { commands, window }, muster }) => {
      for (const team of await muster.teams()) await team.dissolve();
      for (const terminal of window.terminals) terminal.dispose();
      while (window.tabGroups.all.some(({ tabs }) => tabs.length > 0))
        await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
      for (const id of ['workbench.view.explorer', 'workbench.action.chat.newChat', 'notifications.clearAll'])
        await commands.executeCommand(id);
    });
  }

  reload() {
    return this.#changeHost(() => this.palette('Developer: Reload Window'));
  }

  /** Sends SIGKILL to the extension host alone, and waits for the one that the editor starts in its place. */
  killExtensionHost() {
    return this.#changeHost(() => process.kill(this.#host.pid, 'SIGKILL'));
  }

  /** Closes the window as a user would, and waits for its extension host to end. */
  async closeWindow() {
    this.#noteLeftovers();
    await this.page.goto('about:blank');
    await this.#host.peer.closed;
    await this.page.close();
  }

  #noteLeftovers() {
    if (this.#host) this.#leftovers.push(...processTree(this.#host.pid));
  }

  async #changeHost(cause) {
    this.#noteLeftovers();
    this.#host = await this.#link.hostAfter(cause);
    await this.evaluate(() => {});
  }
}
