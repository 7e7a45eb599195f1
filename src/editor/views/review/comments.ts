// Line comments on a change. Each is sent at once, so that no reload can lose one.
import * as vscode from 'vscode';
import { findTask } from '../../../team/tasks/board';
import { commentOnTask } from '../../../team/merging/rework';
import { USER } from '../../../team/model/names';
import { messageOf } from '../../../team/model/refusal';
import type { Desk } from '../../desk';
import { inWidget } from '../../../presentation/plain';
import { CHANGE_SCHEME, changeFileOf } from './change-files';

const QUOTE_CHARS = 2000;

async function send(desk: Desk, { thread, text }: vscode.CommentReply): Promise<string> {
  const file = changeFileOf(thread.uri);
  const team = await desk.writable(file.team);
  const { start, end } = thread.range ?? new vscode.Range(0, 0, 0, 0);
  const document = await vscode.workspace.openTextDocument(thread.uri);
  const quote = document.getText(new vscode.Range(start.line, 0, end.line, Infinity)).slice(0, QUOTE_CHARS);
  const isRemoved = file.revision !== file.newer;
  const task =
    file.task === undefined
      ? await team.integration.review.taskAt(file.newer, file.path, isRemoved || !quote ? undefined : start.line + 1)
      : findTask(team.state, file.task);
  const comment = { path: file.path, line: start.line + 1, isBefore: isRemoved, quote, text };
  const { to } = await team.commit(USER, (change) => commentOnTask(change, task, comment));
  return `sent to ${to}, for ${task.id}`;
}

export function registerComments(desk: Desk): vscode.Disposable {
  const controller = vscode.comments.createCommentController('muster.review', 'Muster');
  controller.options = {
    prompt: 'Ask for a change',
    placeHolder: 'It goes to the owner of the task, which starts again.',
  };
  controller.commentingRangeProvider = {
    provideCommentingRanges: ({ uri, lineCount }) =>
      uri.scheme === CHANGE_SCHEME ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
  };
  const command = vscode.commands.registerCommand('muster.sendComment', async (reply: vscode.CommentReply) => {
    // The editor has emptied its box by now, so a comment that cannot be sent is shown all the same.
    const label = await send(desk, reply).catch((error: unknown) => {
      void vscode.window.showWarningMessage(inWidget(messageOf(error)));
      return 'not sent';
    });
    const { thread, text } = reply;
    const comment = { body: text, label, author: { name: 'You' }, mode: vscode.CommentMode.Preview };
    thread.label = 'Review comment';
    thread.comments = [...thread.comments, comment];
  });
  return vscode.Disposable.from(controller, command);
}
