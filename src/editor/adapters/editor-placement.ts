// Places panes among the editor's own terminals: in the panel, side by side in the panel, or in the editor area.
import * as vscode from 'vscode';
import { ExpectedError } from '../../expected-error';
import type { InEditor, Opening, Placement, PlacementSetting } from '../../hosts/panes/placement';
import type { Whereabouts } from '../../hosts/panes/protocol';
import { inWidget } from '../../presentation/plain';
import { iconOf, openInTurn, started, terminalLook } from './terminal-look';

/** After a reload, terminals come back some seconds later than the extension. */
const FIND_TIMEOUT_MS = 60_000;
/** With more terminals than this, each would be too narrow for an agent's interface. */
const MAX_SIDE_BY_SIDE = 3;

/**
 * The `location` for a terminal that is made with `createTerminal`, such as a pseudoterminal.
 * That cannot split an open terminal, so under `split` it gets a tab in the panel.
 */
export const terminalLocation = (setting: PlacementSetting): vscode.TerminalOptions['location'] =>
  setting === 'editor' ? { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true } : vscode.TerminalLocation.Panel;

/** The first terminal that passes `test`, now or as it opens. */
function findTerminal(test: (terminal: vscode.Terminal) => boolean | Promise<boolean>): Promise<vscode.Terminal> {
  return new Promise((resolve, reject) => {
    async function consider(terminal: vscode.Terminal): Promise<void> {
      if (!(await test(terminal))) return;
      clearTimeout(timer);
      subscription.dispose();
      resolve(terminal);
    }
    const subscription = vscode.window.onDidOpenTerminal(consider);
    const timer = setTimeout(() => {
      subscription.dispose();
      reject(new ExpectedError("The agent's terminal is not in this window. Stop the member, and start it again."));
    }, FIND_TIMEOUT_MS);
    for (const terminal of vscode.window.terminals) void consider(terminal);
  });
}

const terminalOf = ({ terminalPid }: Whereabouts): Promise<vscode.Terminal> =>
  findTerminal(async (terminal) => (await terminal.processId) === terminalPid);

/** Only the active terminal can be renamed, and making this one active could hide the one that the user is typing in. */
function renameWhenActive(terminal: vscode.Terminal, name: string): void {
  function attempt(): void {
    if (vscode.window.activeTerminal !== terminal) return;
    waiting.dispose();
    void vscode.commands.executeCommand('workbench.action.terminal.renameWithArg', { name });
  }
  const waiting = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTerminal(attempt),
    vscode.window.onDidCloseTerminal((closed) => {
      if (closed === terminal) waiting.dispose();
    }),
  );
  attempt();
}

/**
 * `parentTerminal` works only for a parent that was created in the same tick, so this uses the editor's split command.
 */
async function split(parent: vscode.Terminal, { title, color, cwd, argv }: Opening): Promise<vscode.Terminal> {
  const [executable, ...args] = argv;
  const name = inWidget(title);
  const before = [...vscode.window.terminals];
  // The command splits the active terminal, and a terminal that is still starting cannot be made active.
  await started(parent);
  parent.show(true);
  await vscode.commands.executeCommand('workbench.action.terminal.split', {
    config: { name, executable, args, cwd, icon: { id: iconOf(color) }, color, isExtensionOwnedTerminal: true },
    location: vscode.TerminalLocation.Panel,
  });
  // The command takes the focus, and what the user is typing must not answer the agent's first dialog.
  await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
  return findTerminal((one) => !before.includes(one) && one.creationOptions.name === name);
}

/**
 * The Python extensions type a command and Enter into each new terminal, which would answer an agent's first dialog.
 * These settings have a value only where they are installed.
 */
function isPythonTyping(): boolean {
  const settings = vscode.workspace.getConfiguration();
  return (
    settings.get('python.terminal.activateEnvironment') === true ||
    settings.get<string>('python-envs.terminal.autoActivationType', 'off') !== 'off'
  );
}

/**
 * After a reload, a remote window forgets that a terminal was created hidden, so the agent has to resume in a new
 * terminal.
 */
const isTransient = (): boolean => isPythonTyping() && vscode.env.remoteName !== undefined;

const CANNOT_SPLIT =
  'Each agent gets a tab of its own, because the Python extension would type into a split terminal. To have them side ' +
  'by side, turn off python.terminal.activateEnvironment and python-envs.terminal.autoActivationType.';

/** The Python extensions do not type into a terminal that was created hidden, even after it is shown. */
async function openAlone(opening: Opening, where: InEditor, hideFromUser: boolean): Promise<vscode.Terminal> {
  const [shellPath, ...shellArgs] = opening.argv;
  const { terminals, activeTerminal } = vscode.window;
  const isOnly = terminals.length === 0;
  const terminal = vscode.window.createTerminal({
    name: inWidget(opening.title),
    ...terminalLook(opening.color),
    location: terminalLocation(where),
    cwd: opening.cwd,
    shellPath,
    shellArgs,
    hideFromUser,
    isTransient: isTransient(),
  });
  // Showing it would hide a terminal that the user may be typing in.
  if (!hideFromUser && isOnly && where !== 'editor') terminal.show(true);
  if (!hideFromUser) return terminal;
  await started(terminal);
  terminal.show(true);
  if (where !== 'editor') activeTerminal?.show(true);
  return terminal;
}

export function editorPlacement(): Placement {
  let sideBySide: vscode.Terminal[] = [];
  let hasExplained = false;
  const tell = (text: string): void => void vscode.window.showInformationMessage(inWidget(text));

  async function open(opening: Opening, where: InEditor): Promise<vscode.Terminal> {
    const mustHide = isPythonTyping();
    sideBySide = sideBySide.filter((terminal) => !terminal.exitStatus);
    const parent = where === 'split' && sideBySide.length < MAX_SIDE_BY_SIDE ? sideBySide.at(-1) : undefined;
    if (parent && !mustHide) {
      const beside = await split(parent, opening);
      sideBySide.push(beside);
      return beside;
    }
    // The editor cannot split off a hidden terminal.
    if (parent && !hasExplained) tell(CANNOT_SPLIT);
    hasExplained ||= parent !== undefined;
    const terminal = await openAlone(opening, where, mustHide);
    if (where === 'split') sideBySide = [terminal];
    return terminal;
  }

  return {
    open: (opening, where) => openInTurn(() => open(opening, where)),
    show: async (pane) => (await terminalOf(pane)).show(),
    pressEscape: async (pane) => (await terminalOf(pane)).sendText('\u001b', false),
    retitle: async (pane, title) => renameWhenActive(await terminalOf(pane), inWidget(title)),
    isTransient,
    tell,
  };
}
