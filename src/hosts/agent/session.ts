// Decides when a member's agent runs. It reconnects to the agent after a reload, starts it when it is needed, and
// replaces it when it is outdated.
import { mkdir } from 'node:fs/promises';
import PQueue from 'p-queue';
import type { Session } from '../../engine/ports/host';
import { MUSTER } from '../../team/model/names';
import { isGone } from '../../team/model/state';
import { folderOf, type MemberContext } from './member-context';
import { AgentRun } from './run';

export class AgentMemberSession implements Session {
  private run?: AgentRun;
  private isStopped = false;
  /** Joining, starting and closing happen one at a time, so that a member never has two processes. */
  private readonly steps = new PQueue({ concurrency: 1 });

  /** `predecessor` is the session that the member had before it was stopped and brought back. */
  constructor(
    private readonly context: MemberContext,
    predecessor: AgentMemberSession | undefined,
  ) {
    if (!isGone(context.member))
      context.team.activities.show(context.member, { status: 'starting', text: `starting ${context.driver.title}` });
    void this.step(async () => {
      await predecessor?.steps.onIdle();
      await this.join();
    });
  }

  deliver(): void {
    if (this.steps.size > 0) return;
    if (!this.run) void this.step(() => this.start());
    else if (this.run.isOutdated) void this.step(() => this.replace());
  }

  async interrupt(): Promise<void> {
    if (this.context.team.closed.aborted) this.run?.detach();
    else await this.run?.interrupt();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    if (!isGone(this.context.member)) await this.run?.finishTurn();
    const closed = this.run?.close();
    await this.step(async () => closed);
  }

  async reveal(): Promise<boolean> {
    await this.step(async () => {
      if (this.run?.hasLostPane && !isGone(this.context.member)) await this.endRun();
      await this.start();
    });
    return (await this.run?.show()) ?? false;
  }

  private get isOver(): boolean {
    return this.isStopped || this.context.team.closed.aborted;
  }

  private step(action: () => Promise<void>): Promise<void> {
    return this.steps.add(action).catch(this.context.team.logError);
  }

  /**
   * Reconnects to a running agent, or starts that of a new member. An agent that did not survive a restart is started
   * only when it is needed.
   */
  private async join(): Promise<void> {
    const { team, member, around } = this.context;
    // This waits until the member is on disk, because a new team has no folder before that.
    await team.commit(MUSTER, () => undefined);
    await mkdir(folderOf(this.context), { recursive: true, mode: 0o700 });
    const pane = await around.panes.attach(folderOf(this.context));
    if (team.closed.aborted) {
      pane?.detach();
      return;
    }
    // The terminals of another window can be neither shown nor typed into from this one.
    if (pane && !this.isStopped && !(pane.isInEditor && team.isFromElsewhere)) {
      this.run = new AgentRun(this.context);
      if (await this.run.rejoin(pane)) return;
      this.run = undefined;
    }
    await pane?.close();
    if (pane || member.briefedOn === undefined || member.rejoined) await this.start();
    if (!this.run && !isGone(member)) team.activities.show(member, undefined);
  }

  private async start(): Promise<void> {
    if (this.run || this.isOver) return;
    this.run = new AgentRun(this.context);
    await this.run.launch();
  }

  private async replace(): Promise<void> {
    if (!this.run?.isOutdated) return;
    await this.endRun();
    await this.start();
  }

  private async endRun(): Promise<void> {
    await this.run?.close();
    this.run = undefined;
  }
}
