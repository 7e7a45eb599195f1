// The reviewer's findings, as comments in each file of a change that is open.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { visible } from '../../../presentation/plain';
import { findingsIn, lineOf } from '../../../presentation/reviews';
import type { Finding } from '../../../team/review/events';
import { CHANGE_SCHEME, changeFileOf } from './change-files';

export class FindingThreads {
  private readonly shown = new Map<vscode.TextDocument, Map<Finding, vscode.CommentThread>>();
  private readonly subscriptions: { dispose(): unknown }[];

  constructor(
    private readonly muster: Muster,
    private readonly controller: vscode.CommentController,
  ) {
    const showAll = (): void => vscode.workspace.textDocuments.forEach((document) => this.show(document));
    this.subscriptions = [
      vscode.workspace.onDidOpenTextDocument((document) => this.show(document)),
      vscode.workspace.onDidCloseTextDocument((document) => this.hide(document)),
      muster.onChange(({ events }) => events?.some(({ type }) => type === 'review-ended') && showAll()),
    ];
  }

  /** The finding that began a thread, if one did. */
  findingOf(thread: vscode.CommentThread): Finding | undefined {
    return [...this.shown.values()].flatMap((threads) => [...threads]).find(([, one]) => one === thread)?.[0];
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private show(document: vscode.TextDocument): void {
    if (document.uri.scheme !== CHANGE_SCHEME) return;
    const file = changeFileOf(document.uri);
    const team = this.muster.teams?.get(file.team);
    if (!team || file.revision !== file.newer) return;
    const threads = this.shown.get(document) ?? new Map<Finding, vscode.CommentThread>();
    this.shown.set(document, threads);
    for (const finding of findingsIn(team.state, file)) {
      if (!threads.has(finding)) threads.set(finding, this.threadFor(document, finding));
    }
  }

  private threadFor(document: vscode.TextDocument, finding: Finding): vscode.CommentThread {
    const line = lineOf(finding, document.getText().split('\n')) - 1;
    const comment = { body: visible(finding.text), author: { name: 'Reviewer' }, mode: vscode.CommentMode.Preview };
    const thread = this.controller.createCommentThread(document.uri, new vscode.Range(line, 0, line, 0), [comment]);
    thread.label = finding.isBlocking ? 'Blocking finding' : 'Remark';
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }

  private hide(document: vscode.TextDocument): void {
    for (const thread of this.shown.get(document)?.values() ?? []) thread.dispose();
    this.shown.delete(document);
  }
}
