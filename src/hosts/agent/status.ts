// Turns what an agent reports about itself into its member's turns, transcript and status.
import type { AgentSeat } from '../../engine/ports/agent';
import type { Environment } from '../../engine/ports/environment';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { ExpectedError } from '../../expected-error';
import { isAlwaysAllowed } from '../../permissions/judge';
import { beginAgentTurn, endAgentTurn, noteEscape, noteLimit, openStep } from '../../team/members/agent-turns';
import { requestApproval } from '../../team/members/approvals';
import { keepInterruptedReply } from '../../team/members/interrupted-replies';
import { takeTypedPrompt, type TypedPrompt } from '../../team/members/typed-prompts';
import type { Change, Decision } from '../../team/model/change';
import { USER } from '../../team/model/names';
import { isActive, isTurnUntouched, type Member, type OpenCall } from '../../team/model/state';
import type { Activity } from '../../team/model/views';
import { resetTimeIn } from './limit-reset';
import type { AgentMeter } from './meter';

export type Reports = Pick<
  AgentSeat,
  'ready' | 'prompted' | 'working' | 'waiting' | 'idle' | 'interrupted' | 'limited' | 'said' | 'did' | 'ask'
>;

const INTERRUPT_MS = 30_000;
const UNDELIVERED: Activity = { status: 'waiting', text: 'its agent to pick up undelivered mail' };

export class AgentStatus {
  /** The member's turn that the agent is working on, or has mail for. */
  private busyIn?: number;
  /** The member's turn that was last counted against the budget. */
  private countedTurn: number;
  private isUp = false;
  private isEnding = false;
  private isOver = false;
  private activity?: Activity;
  /** Streamed text that is not in the transcript yet. */
  private text = '';

  constructor(
    private readonly team: TeamForMembers,
    private readonly member: Member,
    private readonly env: Pick<Environment, 'settings' | 'sleep' | 'now'>,
    private readonly meter: AgentMeter,
    private readonly onChange: () => void,
  ) {
    this.countedTurn = isTurnUntouched(member) ? 0 : member.turn;
  }

  get isBusy(): boolean {
    return this.busyIn !== undefined;
  }

  /** The turn that the agent works on has been ended from outside, and the agent has yet to stop. */
  get isCut(): boolean {
    return this.isBusy && (this.busyIn !== this.member.turn || !this.team.state.working.has(this.member));
  }

  get isCounted(): boolean {
    return this.countedTurn === this.member.turn;
  }

  get isListening(): boolean {
    return this.isUp && !this.isMuted;
  }

  /** True while the agent's reports are out of date and must be ignored. */
  private get isMuted(): boolean {
    return this.isCut || this.isEnding || this.isOver || this.member.life !== 'live';
  }

  readonly reports: Reports = {
    ready: () => this.report(undefined),
    prompted: (prompt) => void setImmediate(() => this.takePrompt(prompt)),
    working: (text = 'working') => this.report({ status: 'working', text }, (change) => this.beginTurn(change)),
    waiting: (what) => this.later(() => this.show({ status: 'waiting', text: what, atDialog: true })),
    idle: (closingText) =>
      this.report(undefined, (change, wasBusy) => {
        if (wasBusy) this.meter.endTurn(change);
        // If neither holds, the member's turn has not reached the agent yet, and this report is the end of an older
        // turn.
        if (wasBusy || !isTurnUntouched(this.member)) endAgentTurn(change, this.member, this.takeText(), closingText);
      }),
    interrupted: () =>
      this.report(undefined, (change) => {
        keepInterruptedReply(change, this.member, this.takeText());
        noteEscape(change, this.member);
      }),
    limited: (reason) =>
      this.report(undefined, (change) => noteLimit(change, this.member, reason, resetTimeIn(reason, this.env.now()))),
    said: (text) =>
      this.later(() => {
        this.text += text;
        this.team.activities.showText(this.member, text);
      }),
    did: (title, output, failed) =>
      this.later(() =>
        this.commit((change) => {
          const step = openStep(change, this.member, this.takeText(), title);
          if (step) change.emit({ type: 'call-finished', member: this.member.name, call: step.id, output, failed });
        }),
      ),
    ask: (request) => this.ask(request).catch(() => false),
  };

  count(change: Change): void {
    if (this.isCounted) return;
    this.countedTurn = this.member.turn;
    this.meter.beginTurn(change);
  }

  /** Returns `undefined` if the agent's turn is over. A report that has just arrived is handled first. */
  async openStep(title: string): Promise<OpenCall | undefined> {
    await new Promise(setImmediate);
    return this.team.commit(this.member.name, (change) =>
      this.isMuted ? undefined : openStep(change, this.member, this.takeText(), title),
    );
  }

  tookMail(change: Change): void {
    if (this.isMuted) return;
    this.beginTurn(change);
    if (this.activity === UNDELIVERED) this.show(undefined);
  }

  show(activity: Activity | undefined): void {
    this.activity = activity;
    this.team.activities.show(this.member, activity);
  }

  /** Returns what the member is waiting for. */
  showUndelivered(): string {
    if (this.activity?.status !== 'waiting') this.show(UNDELIVERED);
    return this.activity?.text ?? '';
  }

  /** Ignores reports while `interrupt` runs, and then takes the agent to be at rest. Rejects if it does not stop in time. */
  async whileEnding(interrupt: () => Promise<void>): Promise<void> {
    if (this.isEnding) return;
    this.isEnding = true;
    this.show({ status: 'waiting', text: 'its agent to stop' });
    const done = new AbortController();
    const tooLate = this.env.sleep(INTERRUPT_MS, done.signal).then(() => {
      throw new ExpectedError('Its agent did not stop within 30 s of being interrupted.');
    });
    try {
      await Promise.race([tooLate, Promise.resolve().then(interrupt)]);
      await new Promise(setImmediate);
    } finally {
      done.abort();
    }
    this.isEnding = false;
    this.busyIn = undefined;
    const said = this.takeText();
    if (said && !this.team.whyReadOnly) this.commit((change) => keepInterruptedReply(change, this.member, said));
    if (!this.isOver) this.show(undefined);
    this.onChange();
  }

  end(): void {
    this.isOver = true;
    this.show(undefined);
  }

  private beginTurn(change: Change): void {
    beginAgentTurn(change, this.member);
    this.busyIn = this.member.turn;
    this.count(change);
  }

  /** The user's words are kept even while the agent's turn is being ended. */
  private takePrompt(prompt: TypedPrompt): void {
    const { team, member } = this;
    if (this.isOver) return;
    const take = (change: Change): void => takeTypedPrompt(change, member, prompt, () => this.tookMail(change));
    team.commit(USER, take).catch(team.logError);
  }

  /** A driver may report in the same tick in which it resolves a delivery. The delivery must be stored first. */
  private later(action: () => void): void {
    setImmediate(() => {
      if (!this.isMuted) action();
    });
  }

  private report(activity: Activity | undefined, decide?: (change: Change, wasBusy: boolean) => void): void {
    this.later(() => {
      const wasBusy = this.isBusy;
      this.isUp = true;
      this.busyIn = undefined;
      if (decide) this.commit((change) => decide(change, wasBusy));
      this.show(activity);
      this.onChange();
    });
  }

  private commit(decide: Decision<void>): void {
    const { team, member } = this;
    team.commit(member.name, decide).catch(team.logError);
  }

  private takeText(): string {
    const { text } = this;
    this.text = '';
    return text;
  }

  private async ask(request: Parameters<Reports['ask']>[0]): Promise<boolean> {
    const { team, member } = this;
    await new Promise(setImmediate);
    if (isAlwaysAllowed(this.env.settings(), request.reach) && !this.isMuted && isActive(team.state)) return true;
    const step = await team.commit(member.name, (change) => {
      const opened = !this.isMuted ? openStep(change, member, this.takeText(), `asks: ${request.subject}`) : undefined;
      if (opened) requestApproval(change, { ...request, member: member.name, call: opened.id });
      return opened;
    });
    if (!step) return false;
    const isOpen = (): boolean => member.openCalls.includes(step);
    await team.until(() => !isOpen() || (step.approval?.answer !== undefined && isActive(team.state)));
    return team.commit(member.name, (change) => {
      if (!isOpen()) return false;
      const allowed = step.approval?.answer?.allowed === true;
      change.emit({
        type: 'call-finished',
        member: member.name,
        call: step.id,
        output: allowed ? 'Allowed.' : 'Refused.',
        failed: !allowed,
      });
      return allowed;
    });
  }
}
