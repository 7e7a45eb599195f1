// Takes a member's mail to its agent. Mail counts as delivered only when the agent has it, so it arrives at least once.
import type { AgentSession } from '../../engine/ports/agent';
import type { Environment } from '../../engine/ports/environment';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { mayRequest } from '../../team/budget';
import { bodyOf, dueMail, hasMailDue, markDelivered } from '../../team/mail/receipts';
import { reportUndelivered } from '../../team/members/agent-turns';
import { endTurn } from '../../team/members/turn-endings';
import type { Change } from '../../team/model/change';
import { MUSTER, USER } from '../../team/model/names';
import { inboxOf, mayWork, type Member, type Message } from '../../team/model/state';
import { paragraphs } from '../../team/model/text';
import { briefingUpdate } from '../briefing';
import { mailText } from '../briefing/mail-text';
import { updateWorkplace } from './workplace';
import type { AgentStatus } from './status';

/** The size of an agent's context is unknown, so this is used as an estimate of a quarter of it. */
const ROOM_CHARS = 64_000;
const PICKUP_MS = 60_000;

export class MailDelivery {
  /** Mail that an earlier process received but may not have kept. It is delivered again. */
  repeat: Message[] = [];
  private delivery?: AbortController;
  private pickup?: AbortController;
  /** The number of Muster's own steps, such as a setup, that are under way in the agent's folder. */
  private preparations = 0;

  constructor(
    private readonly team: TeamForMembers,
    private readonly member: Member,
    private readonly env: Pick<Environment, 'sleep'>,
    private readonly status: AgentStatus,
    private readonly listeners: { onFailure(error: unknown): void; onDone(): void },
  ) {}

  /** Does what is due, if anything. Called after every commit and every report. */
  pump(agent: AgentSession | undefined): void {
    const { team, member, status, listeners } = this;
    const { state } = team;
    const isOpen = !team.closed.aborted && mayWork(state, member) && state.working.has(member);
    const hasMail = isOpen && hasMailDue(state, member);
    this.watchPickup(hasMail && !status.isBusy && this.preparations === 0);
    // If the agent took the pending delivery now, it would start a needless turn or receive the same mail twice.
    if (!hasMail || status.isCut) this.withdraw();
    if (!isOpen || !agent || !status.isListening) return;

    if (this.delivery) {
      // A pending delivery can outlast the turn in which it was counted, so the new turn is counted too.
      if (!status.isCounted) team.commit(member.name, (change) => this.pay(change)).catch(team.logError);
    } else if (hasMail && (agent.steers || !status.isBusy)) {
      const delivery = (this.delivery = new AbortController());
      void this.deliver(agent, delivery.signal)
        .catch((error: unknown) => delivery.signal.aborted || listeners.onFailure(error))
        .then(() => {
          if (this.delivery === delivery) this.delivery = undefined;
          listeners.onDone();
        });
    } else if (!status.isBusy) {
      // The agent is at rest with nothing to do: its mail was read meanwhile, or its turn's end was missed.
      team.commit(member.name, (change) => endTurn(change, member, '')).catch(team.logError);
    }
  }

  /** While mail waits for the agent's folder, for example for its setup, it is not reported as undelivered. */
  async whilePreparing<T>(work: Promise<T>): Promise<T> {
    this.preparations++;
    this.watchPickup(false);
    try {
      return await work;
    } finally {
      this.preparations--;
      this.listeners.onDone();
    }
  }

  /**
   * Prepares the folder for a turn that the user starts in the agent's terminal, as a delivery does for other turns.
   * Returns the briefing that is due.
   */
  async prepareTypedTurn(signal: AbortSignal): Promise<string | undefined> {
    const { team, member } = this;
    // If the driver has just reported the prompt, this lets it be stored first.
    await new Promise(setImmediate);
    await this.whilePreparing(updateWorkplace(team, member, { isMidTurn: false, signal }));
    return team.commit(member.name, (change) => {
      const text = briefingUpdate(change.state, member);
      if (text) change.emit({ type: 'briefed', member: member.name, text, edition: change.state.edition });
      return text;
    });
  }

  stop(): void {
    this.withdraw();
    this.watchPickup(false);
  }

  private withdraw(): void {
    this.delivery?.abort();
    this.delivery = undefined;
  }

  /** Counts the turn against the budget. Returns false if the budget is spent or the member is held. */
  private pay(change: Change): boolean {
    if (!this.status.isCounted && !mayRequest(change, this.member, this.team.settings())) return false;
    this.status.count(change);
    return true;
  }

  private async deliver(agent: AgentSession, signal: AbortSignal): Promise<void> {
    const { team, member, status } = this;
    const { state } = team;
    await this.whilePreparing(updateWorkplace(team, member, { isMidTurn: status.isBusy, signal }));
    const due = await team.commit(member.name, (change) => this.pay(change) && dueMail(state, member, ROOM_CHARS));
    if (!due || signal.aborted) return;
    const fromUser = due.messages.filter(({ from }) => from === USER);
    const mail = agent.takesPrompt && fromUser.length > 0 ? { ...due, messages: fromUser } : due;

    const { edition } = state;
    const briefing = briefingUpdate(state, member);
    const messages = [...this.repeat, ...mail.messages];
    const text = paragraphs(briefing, mailText({ messages, cutAt: ROOM_CHARS }));
    const parts = { briefing, messages: messages.map((message) => ({ from: message.from, text: bodyOf(message) })) };
    await agent.deliver(text, signal, parts);
    // The agent has the mail, so the delivery can no longer be withdrawn.
    if (this.delivery?.signal === signal) this.delivery = undefined;
    this.repeat = [];
    await team.commit(member.name, (change) => {
      if (member.life !== 'live') return;
      status.tookMail(change);
      if (briefing) change.emit({ type: 'briefed', member: member.name, text: briefing, edition });
      markDelivered(change, member, mail);
    });
  }

  /** If an agent that is not working does not pick up its mail in time, the senders are told once. */
  private watchPickup(isWaiting: boolean): void {
    if (!isWaiting) {
      this.pickup?.abort();
      this.pickup = undefined;
    }
    if (!isWaiting || this.pickup) return;
    const { team, member, status } = this;
    const { signal } = (this.pickup = new AbortController());
    const report = async (): Promise<void> => {
      await this.env.sleep(PICKUP_MS, signal);
      const why = status.showUndelivered();
      await team.commit(MUSTER, (change) =>
        reportUndelivered(change, member, [...inboxOf(team.state, member.name).queued], why),
      );
    };
    report().catch((error: unknown) => signal.aborted || team.logError(error));
  }
}
