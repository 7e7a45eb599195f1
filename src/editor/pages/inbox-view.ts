// The host's side of the inbox.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Team } from '../../engine/team';
import { USER } from '../../team/names';
import { markRead } from '../../team/receipts';
import { messageOf } from '../../team/refusal';
import { findMessage, inboxOf } from '../../team/state';
import { fromInbox, type FromInbox, type Outcome } from '../../view-messages/inbox';
import type { Desk } from '../desk';
import { broadcast, sendMessage } from '../steering';
import { oneLine, visible } from '../texts/plain';
import { promptsOf } from '../texts/prompts';
import { openLinkedFile } from './file-links';
import { inboxPicture, readersOf } from './inbox-picture';
import { MailList, Threads } from './mail-list';
import { serve } from './serve';

type Request<Type> = Extract<FromInbox, { type: Type }>;

/** The page names a button. What that does is looked up here, and only while its prompt still waits. */
async function press(team: Team, { prompt: key, button: title }: Request<'press'>): Promise<void> {
  const prompt = promptsOf(team).find((one) => one.key === key);
  const button = prompt?.buttons.find((one) => one.title === title);
  if (button) await vscode.commands.executeCommand(button.command, prompt?.target);
}

/** Mail that is not the user's is never marked, or its recipient would not get it. */
async function read(team: Team, { ids }: Request<'read'>): Promise<void> {
  const { state } = team;
  const readers = readersOf(team);
  const messages = ids
    ? ids.flatMap((id) => findMessage(state, id) ?? []).filter(({ to }) => readers.includes(to))
    : readers.flatMap((name) => [...inboxOf(state, name).delivered, ...inboxOf(state, name).queued]);
  await team.commit(USER, (change) => markRead(change, messages)).catch(team.logError);
}

async function send(desk: Desk, { team: id, to, content, delivery, replyTo }: Request<'send'>): Promise<Outcome> {
  try {
    const team = await desk.team(id);
    const text = await (to === undefined
      ? broadcast(desk, team, content, delivery)
      : sendMessage(desk, team, to, content, { delivery, replyTo }));
    return { type: 'outcome', isSent: true, text };
  } catch (error) {
    return { type: 'outcome', isSent: false, text: visible(messageOf(error)) };
  }
}

function serveInbox(desk: Desk, view: vscode.WebviewView): void {
  let want: Request<'want'> | undefined;
  let mail: MailList | undefined;

  function listFor({ id, state }: Team): MailList | undefined {
    if (want?.team !== id) return undefined;
    const threads = mail?.threads.state === state ? mail.threads : new Threads(state);
    return mail?.threads === threads && isDeepStrictEqual(mail.filter, want.filter)
      ? mail
      : new MailList(threads, want.filter);
  }

  serve(desk, view, {
    name: 'inbox',
    title: 'Inbox',
    requests: fromInbox,
    picture() {
      const team = desk.teams?.selected;
      view.description = team && oneLine(team.state.name, 60);
      mail = team && listFor(team);
      return inboxPicture(team, mail, want?.stretch);
    },
    async receive(request) {
      switch (request.type) {
        case 'ready':
          return (want = undefined);
        case 'want':
          return (want = request);
        case 'open-file':
          return openLinkedFile(await desk.team(request.team), request);
        case 'read':
          return read(await desk.team(request.team), request);
        case 'press':
          return press(await desk.team(request.team), request);
        case 'send':
          return view.webview.postMessage(await send(desk, request));
      }
    },
  });
}

export const registerInbox = (desk: Desk): vscode.Disposable =>
  vscode.window.registerWebviewViewProvider('muster.inbox', { resolveWebviewView: (view) => serveInbox(desk, view) });
