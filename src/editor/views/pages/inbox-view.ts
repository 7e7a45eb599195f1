// The extension's side of the inbox.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { broadcast, markMailRead, sendToEach } from '../../../app/user-actions/members';
import type { Team } from '../../../engine/team';
import { oneLine, visible } from '../../../presentation/plain';
import { questionsHere } from '../../../presentation/questions';
import { inboxViewModel, unreadMail } from '../../../presentation/view-models/inbox';
import { MailList, Threads } from '../../../presentation/view-models/mail-list';
import { USER } from '../../../team/model/names';
import { messageOf } from '../../../team/model/refusal';
import { findMessage } from '../../../team/model/state';
import { fromInbox, type FromInbox, type Outcome } from '../../../view-messages/inbox';
import { openLinkedFile } from './file-links';
import { serve } from './serve';
import { serveStartForm } from './start-form';

type Request<Type> = Extract<FromInbox, { type: Type }>;

/**
 * The page sends only a button's title. Its command is looked up here, and runs only if the question is still pending.
 */
export async function press(team: Team, { question: key, button: title, choice }: Request<'press'>): Promise<void> {
  const question = questionsHere(team).find((one) => one.key === key);
  const button = question?.buttons.find((one) => one.title === title);
  const text = choice === undefined ? undefined : question?.choices?.[choice];
  if (button) await vscode.commands.executeCommand(button.command, { text, ...question?.target, isShownWhole: true });
}

/**
 * Only mail to the user is marked as read when it comes into view. Marking other mail would keep its recipient from
 * getting it.
 */
async function read(team: Team, { ids }: Request<'read'>): Promise<void> {
  const messages =
    ids?.flatMap((id) => findMessage(team.state, id) ?? []).filter(({ to }) => to === USER) ?? unreadMail(team);
  await markMailRead(team, messages).catch(team.logError);
}

async function send(
  muster: Muster,
  { id, team: teamId, to, content, delivery, replyTo }: Request<'send'>,
): Promise<Outcome> {
  try {
    const team = await muster.team(teamId);
    const text = await (to === undefined
      ? broadcast(muster, team, content, delivery)
      : sendToEach(muster, team, to, content, { delivery, replyTo }));
    return { type: 'outcome', id, isSent: true, text };
  } catch (error) {
    return { type: 'outcome', id, isSent: false, text: visible(messageOf(error)) };
  }
}

function serveInbox(muster: Muster, context: vscode.ExtensionContext, view: vscode.WebviewView): void {
  let want: Request<'want'> | undefined;
  let mail: MailList | undefined;
  /**
   * The outcome of the last send for each team. A page that was hidden or showing another team receives it when it
   * returns.
   */
  const outcomes = new Map<string, Outcome>();
  const tell = (team: string): unknown => outcomes.has(team) && view.webview.postMessage(outcomes.get(team));

  function listFor({ id, state }: Team): MailList | undefined {
    if (want?.team !== id) return undefined;
    const threads = mail?.threads.state === state ? mail.threads : new Threads(state);
    return mail?.threads === threads && isDeepStrictEqual(mail.filter, want.filter)
      ? mail
      : new MailList(threads, want.filter);
  }

  const { subscriptions } = serve(muster, context.extensionUri, view, {
    name: 'inbox',
    title: 'Inbox',
    requests: fromInbox,
    viewModel() {
      const team = muster.teams?.selected;
      view.description = team && oneLine(team.state.name, 60);
      mail = team && listFor(team);
      return inboxViewModel(team, mail, want?.stretch);
    },
    async receive(request) {
      switch (request.type) {
        case 'ready':
          return (want = undefined);
        case 'want':
          if (want?.team !== request.team) tell(request.team);
          return (want = request);
        case 'open-file':
          return openLinkedFile(await muster.team(request.team), request);
        case 'read':
          return read(await muster.team(request.team), request);
        case 'press':
          return press(await muster.team(request.team), request);
        case 'send':
          outcomes.set(request.team, await send(muster, request));
          return tell(request.team);
      }
    },
  });
  subscriptions.push(serveStartForm(muster, context, view.webview));
}

export const registerInbox = (muster: Muster, context: vscode.ExtensionContext): vscode.Disposable =>
  vscode.window.registerWebviewViewProvider('muster.inbox', {
    resolveWebviewView: (view) => serveInbox(muster, context, view),
  });
