// What an agent reports about itself, turned into its member's turns, transcript and status.
import type { AgentSeat } from '../../engine/agent-port';
import type { Team } from '../../engine/team';
import { beginAgentTurn, endAgentTurn, noteLimit, openStep } from '../../team/agent-turns';
import { requestApproval } from '../../team/approvals';
import type { Change, Decision } from '../../team/change';
import { isActive, isTurnUntouched, type Member } from '../../team/state';
import { interrupt } from '../../team/turn-endings';
import type { Activity } from '../../team/views';

export type Reports = Pick<
  AgentSeat,
  'ready' | 'working' | 'waiting' | 'idle' | 'interrupted' | 'limited' | 'said' | 'did' | 'ask'
>;

export class AgentStatus {
  /** The agent is in a turn of its own, or has mail that will start one. */
  isBusy = false;
  /** The member's turn that was last counted against the budget. */
  countedTurn: number;
  private isUp = false;
  /** While Muster interrupts the agent, or after it has gone, what it reports is out of date. */
  private mutes = 0;
  private activity?: Activity;
  /** Streamed text that is not in the transcript yet. */
  private text = '';

  constructor(
    private readonly team: Team,
    private readonly member: Member,
    private readonly onChange: () => void,
  ) {
    this.countedTurn = isTurnUntouched(member) ? 0 : member.turn;
  }

  get isListening(): boolean {
    return this.isUp && this.mutes === 0;
  }

  readonly reports: Reports = {
    ready: () => this.report(undefined, false),
    working: (activity = 'working') =>
      this.report({ status: 'working', text: activity }, true, (change) => {
        beginAgentTurn(change, this.member);
        this.count(change);
      }),
    waiting: (what) => this.later(() => this.show({ status: 'waiting', text: what, atDialog: true })),
    idle: (closingText) =>
      this.report(undefined, false, (change, wasBusy) => {
        // Otherwise the member's turn has yet to reach the agent, and this is the end of an older one.
        if (wasBusy || !isTurnUntouched(this.member)) endAgentTurn(change, this.member, this.takeText(), closingText);
      }),
    interrupted: () => this.report(undefined, false, (change) => interrupt(change, this.member)),
    limited: (reason) => this.report(undefined, false, (change) => noteLimit(change, this.member, reason)),
    said: (text) =>
      this.later(() => {
        this.text += text;
        this.team.showText(this.member, text);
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

  /** A turn on a host that cannot be metered counts as one request. */
  count(change: Change): void {
    if (this.countedTurn === this.member.turn) return;
    this.countedTurn = this.member.turn;
    change.emit({ type: 'request-started', member: this.member.name });
  }

  tookMail(): void {
    this.isBusy = true;
    if (this.activity === UNDELIVERED) this.show(undefined);
  }

  show(activity: Activity | undefined): void {
    this.activity = activity;
    this.team.showActivity(this.member, activity);
  }

  /** Gives what the member is waiting for. */
  showUndelivered(): string {
    if (this.activity?.status !== 'waiting') this.show(UNDELIVERED);
    return this.activity?.text ?? '';
  }

  /** Ignores reports until `ending` settles, and then takes the agent to be at rest. */
  async whileEnding(ending: Promise<void>): Promise<void> {
    this.mutes++;
    await ending.finally(async () => {
      await new Promise(setImmediate);
      this.mutes--;
      this.isBusy = false;
      this.text = '';
      if (this.isListening) this.show(undefined);
      this.onChange();
    });
  }

  end(): void {
    this.mutes++;
    this.show(undefined);
  }

  /** A driver may report in the same tick in which it resolves a delivery. The delivery must be stored first. */
  private later(action: () => void): void {
    setImmediate(() => {
      if (this.mutes === 0) action();
    });
  }

  private report(
    activity: Activity | undefined,
    isBusy: boolean,
    decide?: (change: Change, wasBusy: boolean) => void,
  ): void {
    this.later(() => {
      const wasBusy = this.isBusy;
      this.isUp = true;
      this.isBusy = isBusy;
      if (decide) this.commit((change) => decide(change, wasBusy));
      this.show(activity);
      this.onChange();
    });
  }

  private commit(decide: Decision<void>): void {
    const { team, member } = this;
    team.commit(member.name, (change) => member.life === 'live' && decide(change)).catch(team.logError);
  }

  private takeText(): string {
    const { text } = this;
    this.text = '';
    return text;
  }

  private async ask(request: Parameters<Reports['ask']>[0]): Promise<boolean> {
    const { team, member } = this;
    await new Promise(setImmediate);
    const step = await team.commit(member.name, (change) => {
      const opened =
        this.mutes === 0 ? openStep(change, member, this.takeText(), `asks: ${request.subject}`) : undefined;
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

const UNDELIVERED: Activity = { status: 'waiting', text: 'its agent to pick up undelivered mail' };
