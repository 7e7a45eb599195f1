// Line comments on a change. Each is sent at once, so that no reload can lose one.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { commentOnLine } from '../../../app/user-actions/result';
import { inWidget } from '../../../presentation/plain';
import { messageOf } from '../../../team/model/refusal';
import { paragraphs } from '../../../team/model/text';
import type { Finding } from '../../../team/review/events';
import { CHANGE_SCHEME, type ChangeFile, type ChangeFiles } from './change-files';
import { Threads } from './threads';

const QUOTE_CHARS = 2000;

async function send(
  muster: Muster,
  file: ChangeFile,
  { thread, text }: vscode.CommentReply,
  finding?: Finding,
): Promise<string> {
  const team = await muster.writable(file.team);
  const { start, end } = thread.range ?? new vscode.Range(0, 0, 0, 0);
  const document = await vscode.workspace.openTextDocument(thread.uri);
  const quote = document.getText(new vscode.Range(start.line, 0, end.line, Infinity)).slice(0, QUOTE_CHARS);
  const { task, to } = await commentOnLine(team, {
    task: file.task,
    newer: file.newer,
    path: file.path,
    line: start.line + 1,
    isBefore: file.isBefore ?? false,
    quote,
    text: paragraphs(text, finding && `That answers this finding of the review: ${finding.text}`),
  });
  return `sent to ${to}, for ${task}`;
}

export function registerComments(muster: Muster, files: ChangeFiles, onSent: () => void): vscode.Disposable {
  const controller = vscode.comments.createCommentController('muster.review', 'Muster');
  controller.options = {
    prompt: 'Ask for a change',
    placeHolder: 'Your comment reopens the task and goes to its owner.',
  };
  controller.commentingRangeProvider = {
    provideCommentingRanges: ({ uri, lineCount }) =>
      uri.scheme === CHANGE_SCHEME ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
  };
  const threads = new Threads(muster, files, controller);
  const command = vscode.commands.registerCommand('muster.sendComment', async (reply: vscode.CommentReply) => {
    const { thread, text } = reply;
    const file = files.shownIn(thread.uri);
    if (!file) return;
    // The editor clears the input box in any case, so a comment that could not be sent is still shown, and its text is
    // not lost.
    const label = await send(muster, file, reply, threads.findingOf(thread)).catch((error: unknown) => {
      void vscode.window.showWarningMessage(inWidget(messageOf(error)));
      return 'not sent';
    });
    await threads.add(thread, file, { text, label });
    onSent();
  });
  return vscode.Disposable.from(controller, threads.register(), command);
}
