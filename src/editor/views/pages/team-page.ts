// The extension's side of the team page: one editor tab, which shows the selected team or the start form.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { inWidget } from '../../../presentation/plain';
import type { TeamPageModel } from '../../../presentation/view-models/team-page.lazy';
import { mustBeListed } from '../../../team/members/tool-limits';
import { LEAD } from '../../../team/model/names';
import { known } from '../../../team/model/state';
import type { Outcome } from '../../../view-messages/inbox';
import type { TeamPageParts, TeamPageRow } from '../../../view-messages/team-page';
import { fromTeamPage, type FromTeamPage, type Reveal, type Want } from '../../../view-messages/team-page-requests';
import { folderNames } from '../../window-teams';
import { serve, type Served } from './serve';
import { serveStartForm } from './start-form';
import { act, say } from './team-page-actions';

const VIEW_TYPE = 'muster.board';

export class TeamPage {
  private panel?: vscode.WebviewPanel;
  /** This is sent again each time the page loads, until the page acknowledges it. */
  private pending?: Reveal;
  private want?: Want;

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

  /** The id of the team whose conversation or result the user has in view. */
  get teamInView(): string | undefined {
    const { team, view } = this.want ?? {};
    return this.panel?.visible && (view === 'conversation' || view === 'result') ? team : undefined;
  }

  /** Shows the selected team, and opens a task if one is given. */
  show(open?: Reveal['open']): void {
    this.reveal({ type: 'reveal', isStart: false, open });
  }

  showStart(): void {
    this.reveal({ type: 'reveal', isStart: true });
  }

  private reveal(what: Reveal): void {
    this.panel?.reveal();
    const panel =
      this.panel ?? this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Team', vscode.ViewColumn.Active));
    this.pending = what;
    void panel.webview.postMessage(what);
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    // The editor restores a tab from before a reload only when it is shown, and by then a new tab may exist.
    this.panel?.dispose();
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = undefined));
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'icon.png');
    this.serve(panel);
    return panel;
  }

  private serve(panel: vscode.WebviewPanel): void {
    const { muster, context } = this;
    let model: TeamPageModel | undefined;
    /**
     * The outcome of the last send for each team. A page that was hidden or showing another team receives it when it
     * returns.
     */
    const outcomes = new Map<string | undefined, Outcome>();
    const tell = (team?: string): unknown => outcomes.has(team) && panel.webview.postMessage(outcomes.get(team));
    const onlyCoordinates = (name: string): boolean => {
      const tool = muster.toolbox.get(name);
      return tool !== undefined && !mustBeListed(tool);
    };

    /** How many of the user's actions on the page have not ended. */
    let acting = 0;
    const refresh = (): void => served.refresh();
    const served: Served = serve<TeamPageParts, TeamPageRow, FromTeamPage>(muster, context.extensionUri, panel, {
      name: 'board',
      title: 'Team',
      requests: fromTeamPage,
      viewModel: () => {
        const team = muster.teams?.selected;
        const isForm = !team || (this.want !== undefined && this.want.team === undefined);
        panel.title = isForm ? 'New Team' : `Team: ${inWidget(team.state.name, 32)}`;
        const shown = known(model, 'the page')(muster.teams?.all() ?? [], team, this.want);
        return { ...shown, isRunning: shown.isRunning || acting > 0 };
      },
      receive: async (request) => {
        switch (request.type) {
          case 'ready': {
            this.want = undefined;
            const { teamPageModel } = await import('../../../presentation/view-models/team-page.lazy');
            model ??= teamPageModel(refresh, onlyCoordinates, folderNames);
            return this.pending && void panel.webview.postMessage(this.pending);
          }
          case 'revealed':
            return (this.pending = undefined);
          case 'want':
            if (this.want?.team !== request.team) tell(request.team);
            return (this.want = request);
          case 'say':
            outcomes.set(request.team, await say(muster, request));
            return tell(request.team);
          default:
            // A check of chosen files produces no event, and Apply starts one only after other work. The page therefore
            // keeps refreshing for as long as an action lasts.
            acting++;
            refresh();
            return act(muster, request).finally(() => {
              acting--;
              refresh();
            });
        }
      },
    });
    served.subscriptions.push(
      serveStartForm(muster, context, panel.webview),
      muster.onProgress(({ team, member }) => team.id === this.want?.team && member.name === LEAD && refresh()),
    );
  }
}
