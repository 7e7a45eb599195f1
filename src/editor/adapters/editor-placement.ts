// Places panes among the editor's own terminals: in the panel, side by side in the panel, or in the editor area.
import * as vscode from 'vscode';
import { ExpectedError } from '../../expected-error';
import type { Opening, Placement, PlacementSetting } from '../../hosts/panes/placement';
import type { Whereabouts } from '../../hosts/panes/protocol';
import { inWidget } from '../../presentation/plain';

/** After a reload, terminals come back some seconds later than the extension. */
const FIND_TIMEOUT_MS = 60_000;
/** More would be too narrow for an agent's interface. */
const MAX_SIDE_BY_SIDE = 3;

/**
 * The `location` for a terminal that is made with `createTerminal`, such as a pseudoterminal.
 * That cannot split an open terminal, so under `split` it gets a tab in the panel.
 */
export const terminalLocation = (setting: PlacementSetting): vscode.TerminalOptions['location'] =>
  setting === 'editor' ? { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true } : vscode.TerminalLocation.Panel;

export const terminalLook = (color: string | undefined): Pick<vscode.TerminalOptions, 'iconPath' | 'color'> => ({
  iconPath: new vscode.ThemeIcon('organization'),
  color: color === undefined ? undefined : new vscode.ThemeColor(color),
});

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

/** `parentTerminal` works only for a parent that was made in the same tick, so this takes the editor's own command. */
async function split(parent: vscode.Terminal, { title, color, cwd, argv }: Opening): Promise<vscode.Terminal> {
  const [executable, ...args] = argv;
  const before = [...vscode.window.terminals];
  parent.show(true);
  await vscode.commands.executeCommand('workbench.action.terminal.split', {
    config: {
      name: inWidget(title),
      executable,
      args,
      cwd,
      icon: { id: 'organization' },
      color,
      isExtensionOwnedTerminal: true,
    },
    location: vscode.TerminalLocation.Panel,
  });
  // The command takes the focus, and what the user is typing must not answer the agent's first dialog.
  await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
  return findTerminal((one) => !before.includes(one));
}

export function editorPlacement(): Placement {
  let sideBySide: vscode.Terminal[] = [];

  return {
    async open(opening, where) {
      sideBySide = sideBySide.filter((terminal) => !terminal.exitStatus);
      const parent = sideBySide.at(-1);
      if (where === 'split' && parent && sideBySide.length < MAX_SIDE_BY_SIDE) {
        sideBySide.push(await split(parent, opening));
        return;
      }
      const [shellPath, ...shellArgs] = opening.argv;
      // Showing it would hide a terminal that the user may be typing in.
      const isOnly = vscode.window.terminals.length === 0;
      const terminal = vscode.window.createTerminal({
        name: inWidget(opening.title),
        ...terminalLook(opening.color),
        location: terminalLocation(where),
        cwd: opening.cwd,
        shellPath,
        shellArgs,
      });
      if (where === 'split') sideBySide = [terminal];
      if (isOnly && where !== 'editor') terminal.show(true);
    },
    show: async (pane) => (await terminalOf(pane)).show(),
    pressEscape: async (pane) => (await terminalOf(pane)).sendText('\u001b', false),
    retitle: async (pane, title) => renameWhenActive(await terminalOf(pane), inWidget(title)),
    tell: (text) => void vscode.window.showInformationMessage(inWidget(text)),
  };
}
