// The host's side of the board: one editor tab, which shows the selected team.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { updateTask } from '../../../app/user-actions/tasks';
import { withClickToken } from '../../../presentation/click-token';
import { isAnyoneBusy, nowFor } from '../../../presentation/members';
import { inWidget } from '../../../presentation/plain';
import { boardOf } from '../../../presentation/summaries';
import { boardMembers, boardTeam, cardOf } from '../../../presentation/view-models/board';
import { actionsFor, changeReader, detailOf } from '../../../presentation/view-models/task-detail';
import { timelineOf } from '../../../presentation/view-models/timeline';
import { findTask } from '../../../team/tasks/board';
import { fromBoard, type BoardParts, type Card, type FromBoard, type Reveal } from '../../../view-messages/board';
import { openLinkedFile } from './file-links';
import { serve } from './serve';

const VIEW_TYPE = 'muster.board';

async function act(muster: Muster, request: Exclude<FromBoard, { type: 'ready' | 'want' }>): Promise<unknown> {
  if (request.type === 'run') {
    const { command, team, task, member } = request;
    return vscode.commands.executeCommand(`muster.${command}`, { team, task, member });
  }
  const team = await muster.team(request.team);
  switch (request.type) {
    case 'open-file':
      return openLinkedFile(team, request);
    case 'assign': {
      const { task, revision, owner } = request;
      return updateTask(muster, team, { id: task, revision }, { action: 'reassign', owner });
    }
    case 'press': {
      const action = actionsFor(team, findTask(team.state, request.task)).find(({ title }) => title === request.action);
      return (
        action && vscode.commands.executeCommand(action.command, withClickToken({ team: team.id, task: request.task }))
      );
    }
  }
}

export class TeamPage {
  private panel?: vscode.WebviewPanel;
  /** Sent again to a page that loads, until a page shows it. */
  private pending?: Reveal;

  constructor(
    private readonly muster: Muster,
    private readonly context: vscode.ExtensionContext,
  ) {
    context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) => Promise.resolve(void this.adopt(panel)),
      }),
    );
  }

  show(task?: Omit<Reveal, 'type'>): void {
    this.panel?.reveal();
    const panel =
      this.panel ?? this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Board', vscode.ViewColumn.Active));
    this.pending = task && { type: 'reveal', ...task };
    if (this.pending) void panel.webview.postMessage(this.pending);
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    const { muster, context } = this;
    // A tab from before a reload comes back only when it is shown, and by then there may be a new one.
    this.panel?.dispose();
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = undefined));
    panel.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');

    let want: Extract<FromBoard, { type: 'want' }> | undefined;
    const changeOf = changeReader(() => served.refresh());
    const served = serve<BoardParts, Card, FromBoard>(muster, context.extensionUri, panel, {
      name: 'board',
      title: 'Board',
      requests: fromBoard,
      viewModel() {
        const team = muster.teams?.selected;
        panel.title = team ? `Board: ${inWidget(team.state.name, 32)}` : 'Board';
        if (!team) return { parts: { team: null, members: [], timeline: null, detail: null }, rows: [] };
        const { state } = team;
        const task = want?.team === team.id ? state.tasks.get(want.task ?? '') : undefined;
        return {
          parts: {
            team: boardTeam(team),
            members: boardMembers(team),
            timeline: want?.view === 'timeline' ? timelineOf(state, nowFor(team), want.period) : null,
            detail: task && task.status !== 'deleted' ? detailOf(team, task, changeOf(team, task)) : null,
          },
          rows: boardOf(state).map((one) => [one.id, cardOf(state, one)] as const),
          isRunning: isAnyoneBusy(team),
        };
      },
      receive: (request) => {
        if (request.type === 'ready') return this.pending && panel.webview.postMessage(this.pending);
        if (request.type !== 'want') return act(muster, request);
        if (request.task === this.pending?.task) this.pending = undefined;
        return (want = request);
      },
    });
    return panel;
  }
}
