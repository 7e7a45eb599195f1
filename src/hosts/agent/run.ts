// The life of one agent process, as this window sees it: its start, its pane, and what its end means for the member.
import type { Disposable } from '../../engine/emitter';
import type { AgentSession } from '../../engine/ports/agent';
import { usableHosts } from '../../engine/profiles/resolve-profile';
import { withoutSandbox } from '../../permissions/judge';
import { notify } from '../../team/mail/mailbox';
import { loseAgent, noteRelaunch } from '../../team/members/agent-turns';
import { colorIdOf } from '../../team/members/colors';
import { closeCalls } from '../../team/members/turns';
import { MUSTER, USER } from '../../team/model/names';
import { messageOf } from '../../team/model/refusal';
import { isTurnUntouched } from '../../team/model/state';
import { terminalTitle } from '../../team/model/views';
import { INSIDE_TEAM } from '../../workspace/command';
import { agentPrompt } from '../briefing';
import { backgroundOf } from '../briefing/background';
import type { Pane, PaneEnding } from '../panes/pane';
import { openChannel, reopenChannel, type Channel } from './channel';
import { MemberCaller } from './gateway-caller';
import { hasExcessRights, launchNotes } from './launch-rights';
import { MailDelivery } from './mail-delivery';
import { folderOf, type MemberContext } from './member-context';
import { AgentMeter } from './meter';
import { loseAfterGrace } from './pane-ending';
import { enterWorkplace, isMisplaced } from './workplace';
import { AgentStatus } from './status';

export class AgentRun {
  private readonly meter: AgentMeter;
  private readonly status: AgentStatus;
  private readonly mailDelivery: MailDelivery;
  private readonly gatewayCaller: MemberCaller;
  private readonly commits: Disposable;
  private readonly leaving = new AbortController();
  /** Aborting this keeps the member from being stopped or failed after its pane has ended. */
  private loss?: AbortController;
  private pane?: Pane;
  private channel?: Channel;
  private agent?: AgentSession;

  constructor(private readonly context: MemberContext) {
    const { team, member, around } = context;
    this.meter = new AgentMeter(team, member, {
      isMetered: context.driver.isMetered ?? false,
      left: this.leaving.signal,
      endTurn: () => this.endTurn().catch(this.fail),
    });
    this.status = new AgentStatus(team, member, around.env, this.meter, () => this.pump());
    this.mailDelivery = new MailDelivery(team, member, around.env, this.status, {
      onFailure: this.fail,
      onDone: () => this.pump(),
    });
    this.gatewayCaller = new MemberCaller(team, member, around.env, around.toolbox, (title) =>
      this.status.openStep(title),
    );
    this.commits = team.onCommit((events) => {
      if (events.some(({ type }) => type === 'team-named')) this.pane?.retitle(this.title).catch(team.logError);
      this.pump();
    });
  }

  /**
   * True if the agent is about to take a turn with more rights than the user now allows, or in the wrong folder.
   * Neither can be changed after launch.
   */
  get isOutdated(): boolean {
    const { team, member } = this.context;
    const isAtRest = this.status.isListening && !this.status.isBusy && isTurnUntouched(member);
    return isAtRest && (hasExcessRights(member, team.settings()) || isMisplaced(team, member));
  }

  /** True if the agent's pane has ended, so that only a new run can continue. */
  get hasLostPane(): boolean {
    return this.loss !== undefined;
  }

  /** Never rejects. Any error fails the member instead. */
  async launch(): Promise<void> {
    const { team, member, driver, around } = this.context;
    this.status.show({ status: 'starting', text: `starting ${driver.title}` });
    try {
      this.channel = await openChannel(around.gateway, team.id, this.gatewayCaller, folderOf(this.context));
      this.mailDelivery.repeat = await team.commit(MUSTER, (change) =>
        this.isOver ? [] : noteRelaunch(change, member),
      );
      await this.startAgent(this.channel, false);
    } catch (error) {
      this.fail(error);
    }
    await this.leaveIfOver();
  }

  /**
   * Reconnects to a running agent. Returns false if its address is no longer available, and the caller must then close
   * the pane.
   */
  async rejoin(pane: Pane): Promise<boolean> {
    const { team, member, around } = this.context;
    this.channel = await reopenChannel(around.gateway, team.id, this.gatewayCaller, folderOf(this.context));
    if (!this.channel && !this.isOver) {
      this.leave();
      return false;
    }
    this.watch(pane);
    // Any command that Muster was running for the agent ended when the window closed.
    await team.commit(MUSTER, (change) => closeCalls(change, member));
    if (this.channel) await this.startAgent(this.channel, true).catch(this.fail);
    await this.leaveIfOver();
    return true;
  }

  /**
   * Stops the agent after its turn has been ended in the journal. It does nothing to an agent that ended the turn
   * itself.
   */
  async interrupt(): Promise<void> {
    this.gatewayCaller.cancelCalls();
    this.pump();
    if (this.status.isCut && this.context.member.life === 'live') await this.endTurn().catch(this.fail);
  }

  async finishTurn(): Promise<void> {
    if (this.status.isBusy) await this.endTurn().catch(() => undefined);
  }

  async show(): Promise<boolean> {
    await this.pane?.show();
    return this.pane !== undefined;
  }

  async close(): Promise<void> {
    this.loss?.abort();
    await this.leave()?.close().catch(this.context.team.logError);
  }

  detach(): void {
    this.leave()?.detach();
  }

  private get isOver(): boolean {
    return this.leaving.signal.aborted;
  }

  private get title(): string {
    return terminalTitle(this.context.team.state, this.context.member.name);
  }

  private pump(): void {
    if (!this.isOver) this.mailDelivery.pump(this.isOutdated ? undefined : this.agent);
  }

  private async endTurn(): Promise<void> {
    const { agent } = this;
    if (agent) await this.status.whileEnding(() => agent.interrupt());
  }

  private async startAgent({ url, token }: Channel, isRunning: boolean): Promise<void> {
    const { team, member, driver, around } = this.context;
    const settings = team.settings();
    const folder = folderOf(this.context);
    const { signal } = this.leaving;
    const place = await this.mailDelivery.whilePreparing(enterWorkplace(this.context, isRunning, signal));
    const background = await backgroundOf(around.env, member, await usableHosts(around.env));
    const remember = (notes: Record<string, string>): Promise<void> =>
      team.commit(member.name, (change) => change.emit({ type: 'host-noted', member: member.name, notes }));
    const [prompt] = await Promise.all([
      team.commit(member.name, (change) => agentPrompt(change, member, background)),
      isRunning || remember(launchNotes(settings, place.sandbox)),
    ]);
    if (this.isOver) return;
    this.agent = await driver.start({
      ...this.status.reports,
      ...this.meter.reports,
      member: { ...member.profile },
      ...place,
      permissions: withoutSandbox(settings.permissions),
      rules() {
        const now = team.settings();
        return { permissions: withoutSandbox(now.permissions), allowedCommands: now.allowedCommands };
      },
      async allowCommands(prefixes) {
        // The gateway cannot prove who answered, so the user is always told.
        const notice = `These commands are now always allowed, after an answer in the terminal of ${member.name}: ${prefixes.join(', ')}`;
        await team.commit(MUSTER, (change) => notify(change, USER, 'quiet', notice));
        await around.allowCommands(prefixes);
      },
      prompt,
      folder,
      gateway: { url, token },
      toolNames: () => around.toolbox.offeredTo(team, member.name, { inSession: false }).map(({ name }) => name),
      toolsListed: this.gatewayCaller.toolsListed,
      onHook: this.gatewayCaller.onHook,
      notes: { ...member.notes },
      remember,
      isRunning,
      openPane: async (given) => {
        const program = { ...given, env: { ...given.env, ...place.env, [INSIDE_TEAM]: '1' } };
        this.watch(
          await around.panes.open({
            folder,
            title: this.title,
            color: colorIdOf(team.state, member.name),
            cwd: place.cwd,
            temporary: place.sandbox?.temporary,
            program,
          }),
        );
      },
      prepareTurn: () =>
        this.mailDelivery.prepareTypedTurn(signal).catch((error: unknown) => {
          this.fail(error);
          return undefined;
        }),
      pressEscape: async () => this.pane?.pressEscape(),
      showTranscript: () => around.showTranscript(team, member),
      limited: (reason) => this.status.reports.limited(this.withoutToken(reason)),
      failed: this.fail,
    });
    this.pump();
  }

  private watch(pane: Pane): void {
    const onEnded = async (ending: PaneEnding): Promise<void> => {
      if (this.isOver) return;
      this.leave();
      this.loss = new AbortController();
      await loseAfterGrace(this.context, ending, this.loss.signal);
    };
    this.pane = pane;
    pane.ended.then(onEnded).catch(this.context.team.logError);
  }

  /** Releases everything except the pane, which it returns. */
  private leave(): Pane | undefined {
    const { pane } = this;
    if (!this.isOver) this.status.end();
    this.leaving.abort();
    this.commits.dispose();
    this.gatewayCaller.cancelCalls();
    this.mailDelivery.stop();
    this.agent?.dispose();
    this.channel?.revoke();
    this.pane = this.channel = this.agent = undefined;
    return pane;
  }

  /** Releases whatever was still being started when the run ended. */
  private async leaveIfOver(): Promise<void> {
    if (this.context.team.closed.aborted) this.detach();
    else if (this.isOver) await this.close();
  }

  /** An agent's errors go to the journal and to the lead, and it may have quoted its token in them. */
  private withoutToken(text: string): string {
    return this.channel ? text.replaceAll(this.channel.token, '…') : text;
  }

  private readonly fail = (error: unknown): void => {
    const { team, member } = this.context;
    const text = this.withoutToken(messageOf(error));
    if (!this.isOver) team.commit(MUSTER, (change) => loseAgent(change, member, text)).catch(team.logError);
  };
}
