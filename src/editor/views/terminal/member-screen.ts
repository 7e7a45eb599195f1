// Shows a member's work live in a terminal, and sends what the user types there as mail.
import * as vscode from 'vscode';
import type { Muster } from '../../../app';
import { answerQuestion, interruptMember, sendMessage } from '../../../app/user-actions/members';
import type { Disposable } from '../../../engine/emitter';
import type { Team } from '../../../engine/team';
import { inWidget } from '../../../presentation/plain';
import { dim, red } from '../../../presentation/terminal-styles';
import { openQuestionsOf } from '../../../team/mail/questions';
import { nameKey } from '../../../team/model/names';
import { messageOf } from '../../../team/model/refusal';
import type { Member } from '../../../team/model/state';
import { terminalTitle } from '../../../team/model/views';
import { outputSoFar } from '../../../tools/definitions/command-tool';
import { Console } from './console';
import type { MemberDisplay } from './member-display.lazy';

/** How often the output of a running command is drawn. */
const OUTPUT_MS = 250;

export class MemberScreen implements vscode.Pseudoterminal {
  private readonly writes = new vscode.EventEmitter<string>();
  private readonly names = new vscode.EventEmitter<string>();
  private readonly closes = new vscode.EventEmitter<void>();
  readonly onDidWrite = this.writes.event;
  readonly onDidChangeName = this.names.event;
  readonly onDidClose = this.closes.event;

  private readonly subscriptions: Disposable[] = [];
  private readonly console = new Console((data) => this.writes.fire(data), {
    onLine: (line) => this.act(`✉ you: ${line}`, () => this.send(line)),
    onInterrupt: () => this.act('Interrupting.', () => interruptMember(this.muster, this.team, this.name)),
    onClose: () => this.closes.fire(),
  });
  private display?: MemberDisplay;
  private columns = 80;
  private redraw?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly muster: Muster,
    private team: Team,
    private readonly name: string,
    private readonly onClosed: () => void,
  ) {}

  open(dimensions: vscode.TerminalDimensions | undefined): void {
    if (dimensions) this.setDimensions(dimensions);
    this.subscriptions.push(
      this.muster.onChange(({ team, events }) => {
        if (team.id !== this.team.id) return;
        this.team = team;
        if (events?.some(({ type }) => type === 'team-named'))
          this.names.fire(inWidget(terminalTitle(team.state, this.name)));
        if (this.muster.teams?.get(team.id)) this.draw();
        else this.closes.fire();
      }),
      this.muster.onProgress(({ member }) => {
        if (member === this.member) this.draw();
      }),
    );
    import('./member-display.lazy').then(({ MemberDisplay }) => {
      this.display = new MemberDisplay(this.muster.builtInTools);
      this.draw([dim(`Type to write to ${this.name}. Ctrl+C interrupts its turn.`)]);
    }, this.team.logError);
  }

  handleInput(data: string): void {
    this.console.type(data);
  }

  setDimensions({ columns }: vscode.TerminalDimensions): void {
    this.columns = columns;
    this.console.resize(columns);
  }

  close(): void {
    this.isClosed = true;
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

  /** If the member has an open question, the line answers it. A single digit selects the choice with that number. */
  private send(line: string): Promise<string> {
    const [question] = openQuestionsOf(this.team.state, this.name);
    if (!question) return sendMessage(this.muster, this.team, this.name, line);
    const choice = /^\d$/.test(line) ? question.choices?.[Number(line) - 1] : undefined;
    return answerQuestion(this.team, question.id, choice ?? line);
  }

  private draw(notes: string[] = []): void {
    const { member, display } = this;
    clearTimeout(this.redraw);
    if (!member || !display || this.isClosed) return;
    const [call] = member.openCalls;
    const { log, live } = display.next(this.team, member, {
      notes,
      columns: this.columns,
      output: call && outputSoFar(call),
    });
    this.console.show(log, live);
    const isRunning = call?.name === 'run_command' && call.started && !this.team.whyReadOnly;
    if (isRunning) this.redraw = setTimeout(() => this.draw(), OUTPUT_MS);
  }
}
