// Line comments on a change. Each is sent at once, so that no reload can lose one.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { commentOnLine } from '../../../app/user-actions/result';
import { inWidget } from '../../../presentation/plain';
import { messageOf } from '../../../team/model/refusal';
import { paragraphs } from '../../../team/model/text';
import type { Finding } from '../../../team/review/events';
import { CHANGE_SCHEME, changeFileOf } from './change-files';
import { FindingThreads } from './findings';

const QUOTE_CHARS = 2000;

async function send(muster: Muster, { thread, text }: vscode.CommentReply, finding?: Finding): Promise<string> {
  const file = changeFileOf(thread.uri);
  const team = await muster.writable(file.team);
  const { start, end } = thread.range ?? new vscode.Range(0, 0, 0, 0);
  const document = await vscode.workspace.openTextDocument(thread.uri);
  const quote = document.getText(new vscode.Range(start.line, 0, end.line, Infinity)).slice(0, QUOTE_CHARS);
  const { task, to } = await commentOnLine(team, {
    task: file.task,
    newer: file.newer,
    path: file.path,
    line: start.line + 1,
    isBefore: file.revision !== file.newer,
    quote,
    text: paragraphs(text, finding && `That answers this finding of the review: ${finding.text}`),
  });
  return `sent to ${to}, for ${task}`;
}

export function registerComments(muster: Muster): vscode.Disposable {
  const controller = vscode.comments.createCommentController('muster.review', 'Muster');
  controller.options = {
    prompt: 'Ask for a change',
    placeHolder: 'It goes to the owner of the task, which starts again.',
  };
  controller.commentingRangeProvider = {
    provideCommentingRanges: ({ uri, lineCount }) =>
      uri.scheme === CHANGE_SCHEME ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
  };
  const findings = new FindingThreads(muster, controller);
  const command = vscode.commands.registerCommand('muster.sendComment', async (reply: vscode.CommentReply) => {
    // The editor has emptied its box by now, so a comment that cannot be sent is shown all the same.
    const finding = findings.findingOf(reply.thread);
    const label = await send(muster, reply, finding).catch((error: unknown) => {
      void vscode.window.showWarningMessage(inWidget(messageOf(error)));
      return 'not sent';
    });
    const { thread, text } = reply;
    const comment = { body: text, label, author: { name: 'You' }, mode: vscode.CommentMode.Preview };
    if (!finding) thread.label = 'Review comment';
    thread.comments = [...thread.comments, comment];
  });
  return vscode.Disposable.from(controller, findings, command);
}
