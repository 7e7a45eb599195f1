// The tabs that show a change. File contents update by themselves, but a tab's list of files is fixed, so the tab is
// replaced when that list changes.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Muster } from '../../../app';
import type { Diff } from '../../../engine/integration/result/review';
import type { Team } from '../../../engine/team';
import { diffTitle } from '../../../presentation/attempts';
import { oneLine } from '../../../presentation/plain';
import { Refusal } from '../../../team/model/refusal';
import { findTask } from '../../../team/tasks/board';
import { throttle } from '../throttle';
import { movesChange, uriOf } from './change-files';

/** Merges and changes of tabs come in bursts. */
const SETTLE_MS = 200;

const KEY = 'muster.changeTabs';

const subject = z.object({
  team: z.string(),
  task: z.string().optional(),
  /** The files that the user chose to see. If absent, the tab shows all of them. */
  files: z.array(z.string()).optional(),
  /** A hash of the tab's files, from `listOf`. */
  list: z.string(),
});
const stored = z.array(z.tuple([z.string(), subject])).catch([]);

type Shown = z.infer<typeof subject> & { mayBeOutdated?: boolean };

const listOf = ({ changes }: Diff): string => createHash('sha256').update(JSON.stringify(changes)).digest('hex');

/** The editor adds the number of files to a title, in parentheses, once it has loaded the tab. */
const hasTitle = ({ label }: vscode.Tab, title: string): boolean =>
  label === title || label.replace(/ \([^(]*$/, '') === title;

const activeTab = (): vscode.Tab | undefined => vscode.window.tabGroups.activeTabGroup.activeTab;

export class ChangeTabs {
  /** Keyed by title, because no stable API says what a multi-file diff tab shows. */
  private readonly tabs = new Map<string, Shown>();
  /**
   * The comment that is being written. Its input box is a separate document, which can stay open with its text after
   * the box has gone.
   */
  private draft?: { box: vscode.TextDocument; shown: Shown | undefined };

  /** The editor brings its tabs back after a reload, each with the list that it had. */
  constructor(
    private readonly muster: Muster,
    private readonly memory: vscode.Memento,
  ) {
    for (const [title, shown] of stored.parse(memory.get(KEY))) this.tabs.set(title, { ...shown, mayBeOutdated: true });
  }

  register(): vscode.Disposable {
    const updateIfDue = (): void => this.updateIfDue();
    updateIfDue();
    return vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(updateIfDue),
      vscode.window.tabGroups.onDidChangeTabGroups(updateIfDue),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === 'comment') this.draft = { box: document, shown: this.shownIn(activeTab()) };
        updateIfDue();
      }),
      vscode.workspace.onDidCloseTextDocument(updateIfDue),
      this.muster.onChange(({ team, events }) => {
        if (!movesChange(events)) return;
        for (const shown of this.tabs.values()) shown.mayBeOutdated ||= shown.team === team.id;
        updateIfDue();
      }),
    );
  }

  commentSent(): void {
    this.draft = undefined;
    this.updateIfDue();
  }

  /** Returns the diff that it opened. */
  async open(team: Team, { task: id, files }: Pick<Shown, 'task' | 'files'>): Promise<Diff> {
    const task = id === undefined ? undefined : findTask(team.state, id);
    const diff = await team.integration.review.diff(task, files);
    const { folder, changes } = diff;
    if (changes.length === 0) throw new Refusal('NOT_FOUND', `${task?.id ?? team.state.name} has no change to review.`);
    const side = (path: string, isBefore?: true): vscode.Uri =>
      uriOf(folder, { team: team.id, task: task?.id, path, isBefore, isInDiff: true });
    // Both sides are always given. For a missing side the editor creates a placeholder, which expires three minutes
    // after the editor asks where it accepts comments, and the diff then goes blank.
    const resources = changes.map(({ path, oldPath = path }) => [
      vscode.Uri.file(join(folder, path)),
      side(oldPath, true),
      side(path),
    ]);
    const name = task ? diffTitle(team.state, task) : team.state.name;
    const title = oneLine(name, 60) + (files ? `: ${oneLine(files.join(', '), 60)}` : '');
    await this.remember(title, { team: team.id, task: task?.id, files, list: listOf(diff) });
    await vscode.commands.executeCommand('vscode.changes', title, resources);
    return diff;
  }

  private async remember(title: string, shown: Shown): Promise<void> {
    const open = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);
    this.tabs.set(title, shown);
    const kept = [...this.tabs].filter(([one]) => one === title || open.some((tab) => hasTitle(tab, one)));
    await this.memory.update(KEY, kept);
  }

  private shownIn(tab: vscode.Tab | undefined): Shown | undefined {
    return tab && [...this.tabs].find(([title]) => hasTitle(tab, title))?.[1];
  }

  private isWritingComment(): boolean {
    const box = this.draft?.box;
    return box?.isClosed === false && box.getText() !== '';
  }

  private updateIfDue(): void {
    const shown = this.shownIn(activeTab());
    if (this.draft?.shown !== shown) this.draft = undefined;
    if (shown?.mayBeOutdated) this.updateSoon();
  }

  private readonly updateSoon = throttle(
    SETTLE_MS,
    () => void this.update().catch((error: unknown) => this.muster.env.log.warn(String(error))),
  );

  /**
   * Only the active tab is replaced, because opening a tab takes the focus. Other tabs are replaced when the user
   * switches to them.
   */
  private async update(): Promise<void> {
    const tab = activeTab();
    const shown = this.shownIn(tab);
    if (!tab || !shown?.mayBeOutdated || this.isWritingComment()) return;
    shown.mayBeOutdated = false;
    const team = await this.muster.team(shown.team);
    const whole = await team.integration.review.diff(
      shown.task === undefined ? undefined : findTask(team.state, shown.task),
    );
    const changes = whole.changes.filter(
      ({ path, oldPath = path }) => shown.files?.some((file) => file === path || file === oldPath) ?? true,
    );
    if (listOf({ ...whole, changes }) === shown.list) return;
    // The user may have switched to another tab while git was running.
    shown.mayBeOutdated = !tab.isActive;
    if (!tab.isActive) return;
    await vscode.window.tabGroups.close(tab, true);
    if (changes.length > 0)
      await this.open(team, { task: shown.task, files: shown.files && changes.map(({ path }) => path) });
  }
}
