// The reviewer's findings and the user's comments, each on its line in every open file of a change.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { commentsOn, keepComment, type KeptThread } from '../../../app/kept-comments';
import { visible } from '../../../presentation/plain';
import { findingsIn, lineOf } from '../../../presentation/reviews';
import type { Finding } from '../../../team/review/events';
import { throttle } from '../throttle';
import type { ChangeFile, ChangeFiles } from './change-files';

/** By this time, text that was given to the editor has reached its document. */
const SETTLE_MS = 100;

/**
 * What a thread should show. `id` identifies the thread, whether it began with a finding or with the user's comment.
 */
interface Wanted {
  id: string;
  line: number;
  finding?: Finding;
  comments: KeptThread['comments'];
}

interface Shown extends Wanted {
  thread: vscode.CommentThread;
}

const idOf = ({ text, line }: Finding): string => `${line ?? ''} ${text}`;

const commentBy = (name: string, body: string, label?: string): vscode.Comment => ({
  body,
  label,
  author: { name },
  mode: vscode.CommentMode.Preview,
});

export class Threads {
  private readonly shown = new Map<vscode.TextDocument, Map<string, Shown>>();
  private readonly due = new Set<string>();
  private updating = Promise.resolve();

  constructor(
    private readonly muster: Muster,
    private readonly files: ChangeFiles,
    private readonly controller: vscode.CommentController,
  ) {}

  register(): vscode.Disposable {
    const update = ({ uri }: { uri: vscode.Uri }): void => this.update(uri);
    return vscode.Disposable.from(
      this.files.onRead((uri) => this.update(uri)),
      vscode.workspace.onDidOpenTextDocument(update),
      vscode.workspace.onDidChangeTextDocument(({ document }) => update(document)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        for (const { thread } of this.shown.get(document)?.values() ?? []) thread.dispose();
        this.shown.delete(document);
      }),
      this.muster.onChange(
        ({ events }) =>
          events?.some(({ type }) => type === 'review-ended') && vscode.workspace.textDocuments.forEach(update),
      ),
    );
  }

  /** The finding that began a thread, if one did. */
  findingOf(thread: vscode.CommentThread): Finding | undefined {
    return this.find(thread)?.finding;
  }

  /**
   * `thread` is either one that is already shown or a new one that the editor created. A new one is replaced by the
   * stored thread.
   */
  async add(thread: vscode.CommentThread, file: ChangeFile, comment: KeptThread['comments'][number]): Promise<void> {
    const known = this.find(thread);
    const { team, path, isBefore = false, revision } = file;
    const line = (thread.range?.end.line ?? 0) + 1;
    await keepComment(this.muster, team, { id: known?.id, path, isBefore, revision, line }, comment);
    if (!known) thread.dispose();
    for (const { uri } of vscode.workspace.textDocuments) this.update(uri);
  }

  private find(thread: vscode.CommentThread): Shown | undefined {
    return [...this.shown.values()].flatMap((threads) => [...threads.values()]).find((one) => one.thread === thread);
  }

  private update(uri: vscode.Uri): void {
    if (!this.files.shownIn(uri)) return;
    this.due.add(uri.toString());
    this.updateSoon();
  }

  private readonly updateSoon = throttle(SETTLE_MS, () => {
    for (const document of vscode.workspace.textDocuments.filter(({ uri }) => this.due.has(uri.toString())))
      this.updating = this.updating
        .then(() => this.show(document))
        .catch((error: unknown) => this.muster.env.log.warn(String(error)));
    this.due.clear();
  });

  private async wantedIn(document: vscode.TextDocument, file: ChangeFile): Promise<Wanted[]> {
    const team = await this.muster.team(file.team);
    const kept = await commentsOn(this.muster, team, file);
    const lines = document.getText().split('\n');
    const findings = (file.isBefore ? [] : findingsIn(team.state, file)).map((finding) => {
      const id = idOf(finding);
      return { id, finding, line: lineOf(finding, lines), comments: kept.find((one) => one.id === id)?.comments ?? [] };
    });
    return [...findings, ...kept.filter(({ id }) => !findings.some((one) => one.id === id))];
  }

  private async show(document: vscode.TextDocument): Promise<void> {
    const file = this.files.shownIn(document.uri);
    const wanted = file ? await this.wantedIn(document, file) : [];
    if (document.isClosed) return;
    const former = this.shown.get(document) ?? new Map<string, Shown>();
    const threads = new Map(wanted.map((one) => [one.id, one]));
    for (const [id, { thread }] of former) if (!threads.has(id)) thread.dispose();
    this.shown.set(
      document,
      new Map(
        [...threads].map(([id, one]) => [id, { ...one, thread: this.draw(document, one, former.get(id)?.thread) }]),
      ),
    );
  }

  private draw(
    document: vscode.TextDocument,
    { line, finding, comments }: Wanted,
    known?: vscode.CommentThread,
  ): vscode.CommentThread {
    const row = Math.min(line, document.lineCount) - 1;
    const range = new vscode.Range(row, 0, row, 0);
    const all = [
      ...(finding ? [commentBy('Reviewer', visible(finding.text))] : []),
      ...comments.map(({ text, label }) => commentBy('You', text, label)),
    ];
    // A thread that starts empty may open its box for a reply.
    const thread = known ?? this.controller.createCommentThread(document.uri, range, all);
    if (!known) thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    thread.range = range;
    thread.label = finding ? (finding.isBlocking ? 'Blocking finding' : 'Remark') : 'Review comment';
    thread.comments = all;
    return thread;
  }
}
