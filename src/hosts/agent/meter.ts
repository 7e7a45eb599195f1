// Charges an agent's requests to the budget, and stops the agent between two steps while its member may not work.
import type { AgentSeat, AgentUsage } from '../../engine/ports/agent';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import { countRequest, mayRequest, settleCharge } from '../../team/budget';
import { notify } from '../../team/mail/mailbox';
import { closeCalls } from '../../team/members/turns';
import { holderOf, taskInHand } from '../../team/merging/state';
import type { Change } from '../../team/model/change';
import type { Charge } from '../../team/model/events';
import { mayWork, type Member } from '../../team/model/state';
import { costOfUsage, priceName } from './usage-cost';

/** The user reads this in the inbox while the pause lasts. */
const WAS_PAUSED = 'Muster cut your turn short because the team was paused. You get this once it has resumed. Go on.';
const NOTHING: Charge = { tokens: 0, cost: 0 };

export interface MeteredAgent {
  /** The same as `AgentDriver.isMetered`. */
  isMetered: boolean;
  /** Aborts when this window lets go of the agent. */
  left: AbortSignal;
  /** Ends the agent's turn, and not the member's. */
  endTurn(): Promise<void>;
}

export class AgentMeter {
  /** True if the turn has been counted as one request, or if the agent has reported its own usage for it. */
  private isTurnCharged = true;
  private charges: Promise<void> = Promise.resolve();

  constructor(
    private readonly team: TeamForMembers,
    private readonly member: Member,
    private readonly agent: MeteredAgent,
  ) {}

  readonly reports: Pick<AgentSeat, 'used' | 'awaitNextStep' | 'stepEnded'> = {
    used: (usages, notes) => {
      if (usages.length > 0) this.isTurnCharged = true;
      this.charges = this.charges.then(() => this.charge(usages, notes)).catch(this.team.logError);
      return this.charges;
    },
    awaitNextStep: (hungUp) =>
      this.awaitNextStep(AbortSignal.any([hungUp, this.agent.left])).then(
        () => true,
        () => false,
      ),
    stepEnded: () => void this.stopIfPaused().catch(this.team.logError),
  };

  /**
   * A turn for which the agent reports no usage counts as one request. If the agent never reports usage, it is counted
   * at the start.
   */
  beginTurn(change: Change): void {
    this.isTurnCharged = false;
    if (!this.agent.isMetered) this.endTurn(change);
  }

  endTurn(change: Change): void {
    if (!this.isTurnCharged) countRequest(change, this.member, this.team.settings());
    this.isTurnCharged = true;
  }

  private async charge(usages: AgentUsage[], notes: Record<string, string> | undefined): Promise<void> {
    const { team, member } = this;
    const { prices } = team.settings();
    const costs = await Promise.all(usages.map((usage) => costOfUsage(usage, member.profile.host, prices)));
    if (team.state.archived) return;
    await team.commit(member.name, (change) => {
      usages.forEach((usage, index) =>
        this.enter(change, usage, { tokens: usage.input + usage.output, cost: costs[index] }),
      );
      if (notes) change.emit({ type: 'host-noted', member: member.name, notes });
    });
  }

  private enter(change: Change, { model, requests, isEstimate }: AgentUsage, total: Charge): void {
    const { team, member } = this;
    const settings = team.settings();
    if (requests === 0) {
      const task = taskInHand(change.state, holderOf(change.state, member.name))?.id;
      settleCharge(change, { member: member.name, task }, settings, total, false);
    }
    for (let request = 0; request < requests; request++) {
      const share = request === 0 ? total : { ...NOTHING, cost: total.cost === undefined ? undefined : 0 };
      const pending = countRequest(change, member, settings, share, model && priceName(member.profile.host, model));
      if (!isEstimate) settleCharge(change, pending, settings, share, true);
    }
  }

  /**
   * This may pause the team. A step outside the member's turn comes from a background subagent, and follows the same
   * rules.
   */
  private mayGoOn(change: Change): boolean {
    return mayRequest(change, this.member, this.team.settings());
  }

  private async awaitNextStep(signal: AbortSignal): Promise<void> {
    const { team, member } = this;
    await this.charges;
    while (!(await team.commit(member.name, (change) => this.mayGoOn(change)))) {
      // Clearing the member's activity makes the views show what the team is waiting for.
      const hideWork = (): void => {
        if (team.activities.of(member)?.status === 'working') team.activities.show(member, undefined);
      };
      const progress = team.activities.onProgress(hideWork);
      hideWork();
      await team.until(() => mayWork(team.state, member), signal).finally(() => progress.dispose());
    }
  }

  /**
   * Stops the agent if the team is paused. The member's turn stays open, and a queued message restarts the agent later.
   */
  private async stopIfPaused(): Promise<void> {
    const { team, member, agent } = this;
    await Promise.all([this.charges, new Promise(setImmediate)]);
    if (agent.left.aborted) return;
    const mustStop = await team.commit(member.name, (change) => {
      if (member.life !== 'live' || !change.state.working.has(member) || this.mayGoOn(change)) return false;
      closeCalls(change, member);
      notify(change, member.name, 'wakeup', WAS_PAUSED);
      return true;
    });
    if (mustStop) await agent.endTurn();
  }
}
