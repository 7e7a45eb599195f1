// The extension's side of transcripts. Each member has at most one editor tab.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { isAnyoneBusy } from '../../../presentation/members';
import { oneLine } from '../../../presentation/plain';
import { rowsOf } from '../../../presentation/view-models/mirror';
import { subjectOf, stepOf, Steps, type Item } from '../../../presentation/view-models/transcript';
import { nameKey } from '../../../team/model/names';
import { known } from '../../../team/model/state';
import type { Stretch } from '../../../view-messages/page';
import {
  fromTranscript,
  owner,
  type FromTranscript,
  type Owner,
  type Step,
  type TranscriptParts,
} from '../../../view-messages/transcript';
import { openLinkedFile } from './file-links';
import { serve } from './serve';

const VIEW_TYPE = 'muster.transcript';

function serveTranscript(
  muster: Muster,
  extensionUri: vscode.Uri,
  panel: vscode.WebviewPanel,
  { team: id, member: name }: Owner,
): void {
  let stretch: Stretch | undefined;
  let steps: Steps | undefined;

  const { refresh, subscriptions } = serve<TranscriptParts, Step, FromTranscript>(muster, extensionUri, panel, {
    name: 'transcript',
    title: 'Transcript',
    requests: fromTranscript,
    viewModel() {
      const team = muster.teams?.get(id);
      const member = team?.state.members.get(nameKey(name));
      if (!team || !member) return { parts: { subject: null, list: null }, rows: [] };
      if (steps?.member !== member) steps = new Steps(member);
      const items = steps.latest();
      const streamed = team.activities.streamedBy(member);
      const isStreaming = streamed.trim() !== '';
      const tail: Item | undefined = isStreaming ? { kind: 'reply', from: name, text: streamed } : undefined;
      const list = { id: `${id}/${name}`, count: items.length + Number(isStreaming) };
      return {
        parts: { subject: subjectOf(team, member), list },
        rows: rowsOf(list, stretch, (index, isUnfolded) =>
          stepOf(team.state, known(items[index] ?? tail, 'a step'), isUnfolded || index === items.length),
        ),
        isRunning: isAnyoneBusy(team) && team.state.working.has(member),
      };
    },
    async receive(request) {
      // An archived team is loaded only on request. If the team was deleted, the page says so.
      if (request.type === 'ready') await muster.team(id).catch(() => undefined);
      else if (request.type === 'want') stretch = request.stretch;
      else await openLinkedFile(await muster.team(id), request);
    },
  });
  subscriptions.push(muster.onProgress(({ member }) => member === steps?.member && refresh()));
}

export class TranscriptPanels {
  private readonly panels = new Map<string, vscode.WebviewPanel>();

  constructor(
    private readonly muster: Muster,
    private readonly context: vscode.ExtensionContext,
  ) {
    context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state) => {
          const whose = owner.safeParse(state).data;
          if (whose) this.adopt(panel, whose);
          else panel.dispose();
          return Promise.resolve();
        },
      }),
    );
  }

  show(whose: Owner): void {
    const open = this.panels.get(`${whose.team}/${whose.member}`);
    if (open) open.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(
          VIEW_TYPE,
          `Transcript: ${oneLine(whose.member, 32)}`,
          vscode.ViewColumn.Active,
        ),
        whose,
      );
  }

  private adopt(panel: vscode.WebviewPanel, whose: Owner): void {
    const key = `${whose.team}/${whose.member}`;
    this.panels.get(key)?.dispose();
    this.panels.set(key, panel);
    panel.onDidDispose(() => this.panels.delete(key));
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'icon.png');
    serveTranscript(this.muster, this.context.extensionUri, panel, whose);
  }
}
