// The tabs that show a change. Their texts follow it by themselves, but a tab's list of files is fixed, so it is replaced.
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import type { Diff } from '../../../engine/integration/result/review';
import type { Team } from '../../../engine/team';
import { oneLine } from '../../../presentation/plain';
import { Refusal } from '../../../team/model/refusal';
import { findTask } from '../../../team/tasks/board';
import { throttle } from '../throttle';
import { movesChange, uriOf } from './change-files';

/** The editor tells of a new tab a moment after its command has ended. */
const SETTLE_MS = 200;

interface Subject {
  team: string;
  task?: string;
  /** Only these, if the user has chosen some. */
  files?: string[];
}

interface Shown extends Subject {
  /** Its files, as `listOf` gives them. */
  list: string;
  mayBeOutdated?: boolean;
}

const listOf = ({ changes }: Diff): string => JSON.stringify(changes);
const activeTab = (): vscode.Tab | undefined => vscode.window.tabGroups.activeTabGroup.activeTab;

/** The box of a comment is a document of its own. */
const isWritingComment = (): boolean =>
  vscode.workspace.textDocuments.some((document) => document.uri.scheme === 'comment' && document.getText() !== '');

export class ChangeTabs {
  private readonly tabs = new Map<vscode.Tab, Shown>();
  /** The one that is being opened, until its tab is known. */
  private opening?: { title: string; shown: Shown; known: Set<vscode.Tab> };

  constructor(private readonly muster: Muster) {}

  register(): vscode.Disposable {
    const { muster, tabs } = this;
    const update = throttle(
      SETTLE_MS,
      () => void this.update().catch((error: unknown) => muster.env.log.warn(String(error))),
    );
    const updateIfDue = (): void => {
      if ([...tabs.values()].some(({ mayBeOutdated }) => mayBeOutdated)) update();
    };
    return vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const tab of closed) tabs.delete(tab);
        this.findOpened();
        updateIfDue();
      }),
      vscode.window.tabGroups.onDidChangeTabGroups(updateIfDue),
      vscode.workspace.onDidChangeTextDocument(updateIfDue),
      vscode.workspace.onDidCloseTextDocument(updateIfDue),
      muster.onChange(({ team, events }) => {
        if (!movesChange(events)) return;
        for (const shown of tabs.values()) shown.mayBeOutdated ||= shown.team === team.id;
        updateIfDue();
      }),
    );
  }

  /** Gives what it has opened. */
  async open(team: Team, { task: id, files }: Omit<Subject, 'team'>): Promise<Diff> {
    const task = id === undefined ? undefined : findTask(team.state, id);
    const diff = await team.integration.review.diff(task, files);
    const { folder, changes } = diff;
    if (changes.length === 0) throw new Refusal('NOT_FOUND', `${task?.id ?? team.state.name} has no change to review.`);
    const side = (path: string, isBefore?: true): vscode.Uri =>
      uriOf(folder, { team: team.id, task: task?.id, path, isBefore, isInDiff: true });
    const resources = changes.map(({ path, oldPath, isDeleted }) => [
      vscode.Uri.file(join(folder, path)),
      oldPath === undefined ? undefined : side(oldPath, true),
      isDeleted ? undefined : side(path),
    ]);
    const title = oneLine(task ? `${task.id}: ${task.subject}` : team.state.name, 60);
    const known = new Set(vscode.window.tabGroups.all.flatMap((group) => group.tabs));
    this.opening = { title, known, shown: { team: team.id, task: task?.id, files, list: listOf(diff) } };
    await vscode.commands.executeCommand('vscode.changes', title, resources);
    this.findOpened();
    return diff;
  }

  /** No stable API says what such a tab shows, so it is known by being new and by its title. */
  private findOpened(): void {
    const { opening } = this;
    const tab = activeTab();
    if (!opening || !tab || opening.known.has(tab) || !tab.label.startsWith(opening.title)) return;
    this.tabs.set(tab, opening.shown);
    this.opening = undefined;
  }

  /** Only the tab in front is replaced, since opening one takes the focus. Another waits until the user turns to it. */
  private async update(): Promise<void> {
    const tab = activeTab();
    const shown = tab && this.tabs.get(tab);
    if (!shown?.mayBeOutdated || isWritingComment()) return;
    shown.mayBeOutdated = false;
    const team = await this.muster.team(shown.team);
    const whole = await team.integration.review.diff(
      shown.task === undefined ? undefined : findTask(team.state, shown.task),
    );
    const changes = whole.changes.filter(
      ({ path, oldPath = path }) => shown.files?.some((file) => file === path || file === oldPath) ?? true,
    );
    if (listOf({ ...whole, changes }) === shown.list || !tab) return;
    if (changes.length > 0)
      await this.open(team, { task: shown.task, files: shown.files && changes.map(({ path }) => path) });
    await vscode.window.tabGroups.close(tab, true);
  }
}
