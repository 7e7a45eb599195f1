// How members' terminals are told apart. At the tabs' usual width a title is cut after the team's name, so each member
// has an icon of its own, in its colour.
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import * as vscode from 'vscode';

/**
 * One icon for each of the colours `muster.member<n>`. They are codicons, because an image icon would be lost in a
 * reload.
 */
const ICONS = [
  'star-full',
  'rocket',
  'flame',
  'ruby',
  'zap',
  'beaker',
  'heart-filled',
  'globe',
  'key',
  'telescope',
  'coffee',
  'snake',
];

/** The editor stores a terminal's look for the next reload only if no other terminal starts in the next 500 ms. */
const STORING_MS = 800;
/** A terminal that fails to start never has a process. */
const START_TIMEOUT_MS = 10_000;

export const iconOf = (color: string | undefined): string =>
  ICONS.find((_, index) => color === `muster.member${index + 1}`) ?? 'organization';

export const terminalLook = (color: string | undefined): Pick<vscode.TerminalOptions, 'iconPath' | 'color'> => ({
  iconPath: new vscode.ThemeIcon(iconOf(color)),
  color: color === undefined ? undefined : new vscode.ThemeColor(color),
});

export const started = (terminal: vscode.Terminal): Promise<unknown> =>
  Promise.race([terminal.processId, sleep(START_TIMEOUT_MS, undefined, { ref: false })]);

const openings = new PQueue({ concurrency: 1 });

/** Opens the window's terminals one at a time, and far enough apart for each to keep its look. */
export async function openInTurn(open: () => Promise<vscode.Terminal | undefined>): Promise<void> {
  const opened = openings.add(open);
  void openings.add(async () => {
    const terminal = await opened.catch(() => undefined);
    if (terminal) await started(terminal).then(() => sleep(STORING_MS));
  });
  await opened;
}
