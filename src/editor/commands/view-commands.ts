// Bringing a view forward.
import * as vscode from 'vscode';
import type { Muster } from '../../app';
import type { Commands, Target } from '../../presentation/command-ids';
import { isHosted } from '../../team/model/state';
import type { TeamPage } from '../views/pages/team-page';
import { TranscriptPanels } from '../views/pages/transcript-panels';
import { askMember, askTask } from './dialogs';

export function viewCommands(muster: Muster, context: vscode.ExtensionContext, page: TeamPage): Commands {
  const transcripts = new TranscriptPanels(muster, context);

  /** The inbox and the page show the selected team. */
  async function select({ team }: Target): Promise<void> {
    if (team !== undefined) (await muster.open()).select(await muster.team(team));
  }

  return {
    'muster.showTeam': () => vscode.commands.executeCommand('muster.team.focus'),
    async 'muster.showInbox'(target) {
      await select(target);
      await vscode.commands.executeCommand('muster.inbox.focus');
    },
    async 'muster.showBoard'(target) {
      await select(target);
      page.show();
    },
    async 'muster.openTask'(target) {
      const team = await muster.shown(target.team);
      const { id } = await askTask(team, target, 'Open Task');
      await select(target);
      page.show({ team: team.id, task: id });
    },
    async 'muster.openTranscript'(target) {
      const team = await muster.shown(target.team);
      const { name } = await askMember(team, target, 'Open Transcript', isHosted);
      transcripts.show({ team: team.id, member: name });
    },
    async 'muster.getStarted'() {
      const open = (): Thenable<unknown> =>
        vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`);
      // In a window that has not shown a walkthrough yet, the first call only makes the editor load the extensions'
      // walkthroughs.
      await open();
      await open();
    },
  };
}
