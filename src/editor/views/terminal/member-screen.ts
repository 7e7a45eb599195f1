// A member's work live in a terminal, and what the user types there as mail.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { interruptMember, sendMessage } from '../../../app/user-actions/members';
import type { Disposable } from '../../../engine/emitter';
import type { Team } from '../../../engine/team';
import { inWidget, oneLine, visible } from '../../../presentation/plain';
import { modelText, statusText } from '../../../presentation/summaries';
import { dim, linesOf, red } from '../../../presentation/transcript-lines';
import { nameKey } from '../../../team/model/names';
import { messageOf } from '../../../team/model/refusal';
import type { Member } from '../../../team/model/state';
import { terminalTitle } from '../../../team/model/views';
import { Console } from './console';

const HISTORY_ENTRIES = 300;
/** A streamed line is redrawn with every piece, so a long one is broken. */
const LIVE_CHARS = 300;

export class MemberScreen implements vscode.Pseudoterminal {
  private readonly writes = new vscode.EventEmitter<string>();
  private readonly names = new vscode.EventEmitter<string>();
  private readonly closes = new vscode.EventEmitter<void>();
  readonly onDidWrite = this.writes.event;
  readonly onDidChangeName = this.names.event;
  readonly onDidClose = this.closes.event;

  private readonly subscriptions: Disposable[] = [];
  private readonly calls = new Map<string, string>();
  private readonly console = new Console((data) => this.writes.fire(data), {
    onLine: (line) => this.act(`✉ you: ${line}`, () => sendMessage(this.muster, this.team, this.name, line)),
    onInterrupt: () => this.act('Interrupting.', () => interruptMember(this.muster, this.team, this.name)),
    onClose: () => this.closes.fire(),
  });
  private shownEntries = 0;
  /** The reply that is streaming in, and how much of it has moved up into the log. */
  private streamed = '';
  private logged = 0;

  constructor(
    private readonly muster: Muster,
    private team: Team,
    private readonly name: string,
    private readonly onClosed: () => void,
  ) {}

  open(dimensions: vscode.TerminalDimensions | undefined): void {
    if (dimensions) this.setDimensions(dimensions);
    this.shownEntries = Math.max(0, (this.member?.transcript.length ?? 0) - HISTORY_ENTRIES);
    this.subscriptions.push(
      this.muster.onChange(({ team, events }) => {
        if (team.id !== this.team.id) return;
        this.team = team;
        if (events?.some(({ type }) => type === 'team-named'))
          this.names.fire(inWidget(terminalTitle(team.state, this.name)));
        if (this.muster.teams?.get(team.id)) this.draw();
        else this.closes.fire();
      }),
      this.muster.onProgress(({ member, text }) => {
        if (member === this.member) this.draw([], text);
      }),
    );
    this.draw([dim(`Type to write to ${this.name}. Ctrl+C interrupts its turn.`)]);
  }

  handleInput(data: string): void {
    this.console.type(data);
  }

  setDimensions({ columns }: vscode.TerminalDimensions): void {
    this.console.resize(columns);
  }

  close(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
    this.console.close();
    this.onClosed();
  }

  private get member(): Member | undefined {
    return this.team.state.members.get(nameKey(this.name));
  }

  private act(echo: string, action: () => Promise<unknown>): void {
    this.draw([dim(echo)]);
    action().then(
      (said) => this.draw(typeof said === 'string' ? [dim(said)] : []),
      (error: unknown) => this.draw([red(messageOf(error))]),
    );
  }

  private draw(notes: string[] = [], text?: string): void {
    const { member } = this;
    if (!member) return;
    const log = [...notes];
    for (const entry of member.transcript.slice(this.shownEntries)) {
      if (entry.kind === 'reply') {
        const rest = entry.text.startsWith(this.streamed) ? entry.text.slice(this.logged) : entry.text;
        if (rest.trim()) log.push(visible(rest.trimEnd()));
        this.endStream();
      }
      log.push(...linesOf(entry, this.calls));
    }
    this.shownEntries = member.transcript.length;

    const view = this.team.viewOf(member);
    if (view.status !== 'working') this.endStream();
    this.streamed += text ?? '';
    const lineStart = Math.max(this.logged, this.streamed.lastIndexOf('\n') + 1);
    const upTo = this.streamed.length - lineStart > LIVE_CHARS ? this.streamed.length : lineStart;
    if (upTo > this.logged) log.push(visible(this.streamed.slice(this.logged, upTo).replace(/\n$/, '')));
    this.logged = upTo;

    const partial = visible(this.streamed.slice(upTo));
    this.console.show(log, [
      ...(partial ? [partial] : []),
      dim(oneLine(`── ${statusText(view)} · ${modelText(view)}`, 160)),
    ]);
  }

  private endStream(): void {
    this.streamed = '';
    this.logged = 0;
  }
}
