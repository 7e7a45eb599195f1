// Shows an approval request in full. Anything opened for it is closed once the request is answered, here or elsewhere.
import * as vscode from 'vscode';
import type { Team } from '../../engine/team';
import { inWidget, oneLine, visible } from '../../presentation/plain';
import { subjectsOf, type Requests } from '../../presentation/questions/alike-requests';
import { allowQuestion, wholeText } from '../../presentation/questions/approvals';
import { paragraphs } from '../../team/model/text';
import type { Documents } from './documents';

/** More than this does not fit a dialog. */
const DIALOG_CHARS = 1000;
const DIALOG_LINES = 15;

export const fitsDialog = (text: string): boolean =>
  text.length <= DIALOG_CHARS && text.split('\n').length <= DIALOG_LINES;

function tabsUnder(folder: string): vscode.Tab[] {
  const uriOf = ({ input }: vscode.Tab): vscode.Uri | false =>
    input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText && input.uri;
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter((tab) => {
      const uri = uriOf(tab);
      return uri && uri.scheme === 'muster' && uri.path.startsWith(`/${folder}/`);
    });
}

/** Resolves when none of the requests waits in this window any longer. */
const whenAnswered = (team: Team, requests: Requests): Promise<void> =>
  team.until(() => requests.every(({ id }) => !team.state.approvals.has(id))).catch(() => undefined);

/** Closes a quick pick once the request is answered. A notification could not be closed like this. */
function tokenUntil(answered: Promise<void>): vscode.CancellationToken {
  const source = new vscode.CancellationTokenSource();
  void answered.then(() => source.cancel());
  return source.token;
}

/** Shows all that is asked for, and gives the answer that the user has chosen. */
export async function presentRequests(
  documents: Documents,
  team: Team,
  requests: Requests,
  answers: string[],
): Promise<string | undefined> {
  const [{ id, member, kind, subject, reason, detail, diff }] = requests;
  const folder = `${team.id}/${id}`;
  const question = inWidget(kind === 'plan' ? `Approve the plan of ${member}?` : allowQuestion(requests));
  const text = visible(paragraphs(wholeText(requests), reason));
  if (kind === 'plan') await documents.showText(`${folder}/Plan of ${member}.md`, visible(detail ?? ''));
  else if (diff) await documents.showDiff(folder, diff, `${member} asks: ${oneLine(subject)}`);
  else if (!fitsDialog(text)) await documents.showText(`${folder}/Request of ${member}.txt`, text);
  else return vscode.window.showWarningMessage(question, { modal: true, detail: text }, ...answers);

  const answered = whenAnswered(team, requests);
  answered.then(() => vscode.window.tabGroups.close(tabsUnder(folder), true)).catch(team.logError);
  const options = { title: question, placeHolder: inWidget(reason), ignoreFocusOut: true };
  return vscode.window.showQuickPick(answers, options, tokenUntil(answered));
}

/** Gives the hosts that the user has checked. */
export async function pickHosts(team: Team, requests: Requests): Promise<string[] | undefined> {
  const items = subjectsOf(requests).map((host) => ({ label: inWidget(host), host }));
  const options = {
    title: 'Refuse Some Hosts',
    placeHolder: 'Check the hosts to refuse. The others keep waiting for your answer.',
    ignoreFocusOut: true,
    canPickMany: true as const,
  };
  const picked = await vscode.window.showQuickPick(items, options, tokenUntil(whenAnswered(team, requests)));
  return picked?.map(({ host }) => host);
}
