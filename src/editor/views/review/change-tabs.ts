// The tabs that show a change. Their texts follow it by themselves, but a tab's list of files is fixed, so it is replaced.
import { join } from 'node:path';
import * as vscode from 'vscode';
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
  /** By title, since no stable API says what such a tab shows. */
  private readonly tabs = new Map<string, Shown>();

  constructor(private readonly muster: Muster) {}

  register(): vscode.Disposable {
    const { muster, tabs } = this;
    const update = throttle(
      SETTLE_MS,
      () => void this.update().catch((error: unknown) => muster.env.log.warn(String(error))),
    );
    const updateIfDue = (): void => {
      const tab = activeTab();
      if (tab && this.shownIn(tab)?.mayBeOutdated) update();
    };
    return vscode.Disposable.from(
      vscode.window.tabGroups.onDidChangeTabs(updateIfDue),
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
    const subject = task ? diffTitle(team.state, task) : team.state.name;
    const title = oneLine(subject, 60) + (files ? `: ${oneLine(files.join(', '), 60)}` : '');
    this.tabs.set(title, { team: team.id, task: task?.id, files, list: listOf(diff) });
    await vscode.commands.executeCommand('vscode.changes', title, resources);
    return diff;
  }

  /** The editor adds the number of files to the title, in parentheses. */
  private shownIn({ label }: vscode.Tab): Shown | undefined {
    return this.tabs.get(label.slice(0, Math.max(0, label.lastIndexOf(' ('))));
  }

  /** Only the tab in front is replaced, since opening one takes the focus. Another waits until the user turns to it. */
  private async update(): Promise<void> {
    const tab = activeTab();
    const shown = tab && this.shownIn(tab);
    if (!tab || !shown?.mayBeOutdated || isWritingComment()) return;
    shown.mayBeOutdated = false;
    const team = await this.muster.team(shown.team);
    const whole = await team.integration.review.diff(
      shown.task === undefined ? undefined : findTask(team.state, shown.task),
    );
    const changes = whole.changes.filter(
      ({ path, oldPath = path }) => shown.files?.some((file) => file === path || file === oldPath) ?? true,
    );
    if (listOf({ ...whole, changes }) === shown.list) return;
    // The user may have turned away while git was asked.
    shown.mayBeOutdated = !tab.isActive;
    if (!tab.isActive) return;
    await vscode.window.tabGroups.close(tab, true);
    if (changes.length > 0)
      await this.open(team, { task: shown.task, files: shown.files && changes.map(({ path }) => path) });
  }
}
