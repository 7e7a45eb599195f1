// The host's side of the inbox: the selected team's latest mail, then only what changes.
import * as vscode from 'vscode';
import { explain } from '../engine/access';
import type { Team } from '../engine/team';
import { LEAD, USER } from '../team/names';
import { markRead } from '../team/receipts';
import { messageOf } from '../team/refusal';
import { isHosted, leadOf, type Message } from '../team/state';
import { messageView } from '../team/views';
import { fromInbox, type FromInbox, type InboxPrompt, type ToInbox } from '../view-messages/inbox';
import type { Desk } from './desk';
import { sendMessage } from './steering';
import { oneLine, visible } from './texts/plain';
import { promptsOf } from './texts/prompts';
import { throttle } from './throttle';

const PAGE = 100;
const REFRESH_MS = 50;

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const own = webview.cspSource;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${own}; style-src ${own}; font-src ${own}" />
    <title>Inbox</title>
    <link rel="stylesheet" href="${address('inbox.css')}" />
  </head>
  <body><script src="${address('inbox.js')}"></script></body>
</html>`;
}

/** What the page holds: the team's messages from `first` up to `end`, and the state it knows of those that can still change. */
interface Shown {
  team: Team;
  first: number;
  end: number;
  unsettled: Map<Message, Message['state']>;
  /** As JSON. */
  queue?: string;
}

const queueOf = (team: Team): InboxPrompt[] =>
  promptsOf(team).map(({ key, kind, icon, sentence, quote, buttons }) => ({
    key,
    icon,
    sentence: visible(sentence),
    quote: quote && visible(quote),
    isDiff: kind.startsWith('approval edit'),
    buttons: buttons.map(({ title }) => title),
  }));

/** The page names a button. What that does is looked up here, and only while its prompt still waits. */
async function press(team: Team | undefined, key: string, title: string): Promise<void> {
  const prompt = team && promptsOf(team).find((one) => one.key === key);
  const button = prompt?.buttons.find((one) => one.title === title);
  if (button) await vscode.commands.executeCommand(button.command, prompt?.target);
}

function serve(desk: Desk, view: vscode.WebviewView): vscode.Disposable {
  let shown: Shown | undefined;
  const post = (message: ToInbox): void => void view.webview.postMessage(message);

  /** With `first`, starts again from that message. */
  function refresh(first?: number): void {
    const team = desk.teams?.selected;
    if (!view.visible) return;
    view.description = team && oneLine(team.state.name, 60);
    if (!team) {
      shown = undefined;
      post({ type: 'no-team' });
      return;
    }
    const { state, barrier } = team;
    const whole = shown?.team !== team || first !== undefined || state.messages.length - shown.end > PAGE;
    const start = Math.max(0, first ?? state.messages.length - PAGE);
    if (!shown || whole) shown = { team, first: start, end: start, unsettled: new Map() };

    const changed = [...shown.unsettled]
      .filter(([message, known]) => message.state !== known)
      .map(([message]) => message);
    const messages = [...changed, ...state.messages.slice(shown.end)];
    shown.end = state.messages.length;
    for (const message of messages) {
      if (message.state === 'seen') shown.unsettled.delete(message);
      else shown.unsettled.set(message, message.state);
    }
    const members = state.roster.map(({ name }) => name);
    const about = { id: team.id, members, readOnly: barrier && explain(barrier), hasEarlier: shown.first > 0 };
    post({ type: 'mail', team: about, whole, messages: messages.map(messageView) });
    const prompts = queueOf(team);
    const queue = JSON.stringify(prompts);
    if (queue !== shown.queue) post({ type: 'queue', prompts });
    shown.queue = queue;
    if (barrier) return;

    // The user has now read their own mail, and the lead's if they are the lead.
    const readers = state.origin === 'user' && !isHosted(leadOf(state)) ? [USER, LEAD] : [USER];
    const read = messages.filter((message) => readers.includes(message.to) && message.state !== 'seen');
    if (read.length > 0) team.commit(USER, (change) => markRead(change, read)).catch(team.logError);
  }

  async function receive(message: FromInbox): Promise<void> {
    switch (message.type) {
      case 'ready':
        await desk.open().catch(() => undefined);
        shown = undefined;
        refresh();
        break;
      case 'show-earlier':
        refresh((shown?.first ?? 0) - PAGE);
        break;
      case 'press':
        await press(desk.teams?.get(message.team), message.prompt, message.button);
        break;
      case 'send':
        try {
          const { team, to, content, delivery } = message;
          post({ type: 'sent', note: await sendMessage(desk, await desk.team(team), to, content, delivery) });
        } catch (error) {
          post({ type: 'not-sent', reason: messageOf(error) });
        }
    }
  }

  const refreshSoon = throttle(REFRESH_MS, () => refresh());
  return vscode.Disposable.from(
    desk.onChange(refreshSoon),
    desk.onProgress(({ text }) => text ?? refreshSoon()),
    view.webview.onDidReceiveMessage((data: unknown) => {
      const message = fromInbox.safeParse(data);
      if (message.success) void receive(message.data);
      else desk.env.log.warn(`The inbox sent a message that is not valid: ${message.error.message}`);
    }),
  );
}

export const registerInbox = (desk: Desk): vscode.Disposable =>
  vscode.window.registerWebviewViewProvider('muster.inbox', {
    resolveWebviewView(view) {
      const assets = vscode.Uri.joinPath(desk.context.extensionUri, 'dist', 'webview');
      const served = serve(desk, view);
      view.onDidDispose(() => void served.dispose());
      view.webview.options = { enableScripts: true, localResourceRoots: [assets] };
      view.webview.html = page(view.webview, assets);
    },
  });
