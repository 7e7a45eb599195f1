// The life of one agent: joining it again or starting it, and what its end means for the member.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentDriver, AgentSeat } from '../../engine/agent-port';
import type { Gateway, Guest } from '../../engine/gateway-port';
import type { Session } from '../../engine/host';
import type { Team } from '../../engine/team';
import { loseAgent, noteRelaunch } from '../../team/agent-turns';
import { MUSTER } from '../../team/names';
import { messageOf } from '../../team/refusal';
import { inboxOf, isGone, type Member } from '../../team/state';
import { terminalTitle } from '../../team/views';
import type { Toolbox } from '../../tools/toolbox';
import { agentPrompt } from '../briefing';
import type { Pane, PaneEnding, Panes } from '../panes/pane';
import { openChannel, reopenChannel, type Channel } from './channel';
import { Courier } from './courier';
import { AgentStatus } from './status';

export interface Surroundings {
  /** The workspace folder. */
  root: string;
  toolbox: Toolbox;
  gateway: Gateway;
  panes: Panes;
  /** The team's own folder in storage. */
  folderOf(team: Team): string;
  showTranscript(team: Team, member: Member): void;
}

/** Closing the window closes its terminals too, a moment before Muster. That must not count as the user stopping a member. */
const CLOSING_WINDOW_MS = 2000;

type HookAnswer = Parameters<AgentSeat['onHook']>[0];

export class AgentMemberSession implements Session {
  /** Settles once the pane is closed, so that a member that comes back starts on an empty folder. */
  gone: Promise<void> = Promise.resolve();
  private readonly status: AgentStatus;
  private readonly courier: Courier;
  private readonly folder: string;
  private readonly joined: Promise<void>;
  private started?: Promise<void>;
  private isOver = false;
  private pane?: Pane;
  private channel?: Channel;
  /** Ends the tool calls of a turn that was interrupted. */
  private calls = new AbortController();
  private onHook: (answer: HookAnswer) => void = () => undefined;
  private readonly hooks = new Promise<HookAnswer>((resolve) => (this.onHook = resolve));

  constructor(
    private readonly team: Team,
    private readonly member: Member,
    private readonly driver: AgentDriver,
    private readonly around: Surroundings,
    predecessor: Promise<void> | undefined,
  ) {
    this.status = new AgentStatus(team, member, () => this.courier.pump());
    this.courier = new Courier(team, member, this.status, this.fail);
    // Numbered, because a member's name need not be a valid file name: `con`.
    this.folder = join(around.folderOf(team), 'agents', String(team.state.roster.indexOf(member)));
    this.status.show({ status: 'starting', text: `starting ${driver.title}` });
    this.joined = this.join(predecessor).catch(this.fail);
  }

  deliver(): void {
    if (!this.started) void this.joined.then(() => this.start());
    this.courier.pump();
  }

  interrupt(): void {
    this.calls.abort();
    this.calls = new AbortController();
    this.courier.withdraw();
    const { agent } = this.courier;
    if (this.team.closed.aborted) this.leave((pane) => pane.detach());
    else if (agent && this.member.life === 'live') this.status.whileEnding(agent.interrupt()).catch(this.fail);
  }

  async stop(): Promise<void> {
    const { agent } = this.courier;
    if (agent && this.status.isBusy && !isGone(this.member))
      await this.status.whileEnding(agent.interrupt()).catch(this.team.logError);
    this.leave((pane) => (this.gone = pane.close().catch(this.team.logError)));
    await this.gone;
  }

  async reveal(): Promise<boolean> {
    await this.joined;
    await this.start();
    await this.pane?.show();
    return this.pane !== undefined;
  }

  /** A new member starts at once. One whose agent did not live through a restart starts when it is needed. */
  private async join(predecessor: Promise<void> | undefined): Promise<void> {
    const { around, member, folder } = this;
    await predecessor;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const pane = await around.panes.attach(folder);
    const channel = pane && (await reopenChannel(around.gateway, this.guest(), folder));
    if (pane && channel) {
      this.keep({ pane, channel });
      this.started = this.seat(channel, true).catch(this.fail);
      return;
    }
    await pane?.close();
    if (pane || member.briefedOn === undefined || member.reseated) void this.start();
    else this.status.show(undefined);
  }

  private start(): Promise<void> {
    const launch = async (): Promise<void> => {
      const { team, member, around } = this;
      if (this.isOver) return;
      this.status.show({ status: 'starting', text: `starting ${this.driver.title}` });
      const channel = await openChannel(around.gateway, this.guest(), this.folder);
      this.keep({ channel });
      this.courier.repeat = [...inboxOf(team.state, member.name).delivered];
      await team.commit(MUSTER, (change) => noteRelaunch(change, member));
      await this.seat(channel, false);
    };
    return (this.started ??= launch().catch(this.fail));
  }

  private async seat({ url, token }: Channel, isRunning: boolean): Promise<void> {
    const { team, member, around, folder } = this;
    const prompt = await team.commit(member.name, (change) => agentPrompt(change, member, team.env.hosts));
    const cwd = join(around.root, member.profile.cwd ?? '');
    if (this.isOver) return;
    const agent = await this.driver.start({
      ...this.status.reports,
      member: { ...member.profile },
      cwd,
      permissions: team.env.settings().permissions,
      prompt,
      folder,
      gateway: { url, token },
      onHook: this.onHook,
      notes: { ...member.notes },
      remember: (notes) =>
        team.commit(member.name, (change) => change.emit({ type: 'host-noted', member: member.name, notes })),
      isRunning,
      openPane: async (program) => {
        const title = terminalTitle(team.state, member.name);
        this.keep({ pane: await around.panes.open({ folder, title, cwd, program }) });
      },
      pressEscape: async () => this.pane?.pressEscape(),
      showTranscript: () => around.showTranscript(team, member),
      failed: this.fail,
    });
    this.keep({ agent });
    this.courier.pump();
  }

  /** Whatever arrives after the session is over is let go of at once. */
  private keep({ pane, channel, agent }: { pane?: Pane; channel?: Channel; agent?: Courier['agent'] }): void {
    const { team, member } = this;
    this.pane = pane ?? this.pane;
    this.channel = channel ?? this.channel;
    this.courier.agent = agent ?? this.courier.agent;
    if (this.isOver) {
      if (team.closed.aborted) this.interrupt();
      else void this.stop();
    } else if (pane) {
      const renaming = team.onCommit((events) => {
        if (events.some(({ type }) => type === 'team-named'))
          this.pane?.retitle(terminalTitle(team.state, member.name)).catch(team.logError);
      });
      void pane.ended
        .then((ending) => this.onPaneEnded(ending))
        .catch(team.logError)
        .finally(() => renaming.dispose());
    }
  }

  private leave(letGo: (pane: Pane) => unknown): void {
    const { pane, channel, courier } = this;
    if (!this.isOver) this.status.end();
    this.isOver = true;
    this.calls.abort();
    courier.withdraw();
    courier.agent?.dispose();
    channel?.revoke();
    if (pane) letGo(pane);
    this.pane = this.channel = courier.agent = undefined;
  }

  private async onPaneEnded(ending: PaneEnding): Promise<void> {
    const { team, member, driver } = this;
    if (this.isOver) return;
    this.leave(() => undefined);
    team.showActivity(member, { status: 'waiting', text: 'its terminal to close' });
    await team.env.sleep(CLOSING_WINDOW_MS, team.closed).finally(() => team.showActivity(member, undefined));
    await team.commit(MUSTER, (change) => loseAgent(change, member, errorOf(ending, driver.title)));
  }

  private readonly fail = (error: unknown): void => {
    const { team, member } = this;
    if (!this.isOver) team.commit(MUSTER, (change) => loseAgent(change, member, messageOf(error))).catch(team.logError);
  };

  private guest(): Guest {
    const { team, member, around } = this;
    return {
      tools: () => around.toolbox.offeredTo(team, member.name, { inSession: false }),
      call: (name, input, signal) =>
        around.toolbox.call(name, input, {
          team,
          caller: member.name,
          byAgent: true,
          signal: AbortSignal.any([signal, this.calls.signal]),
        }),
      hook: async (name, body, signal) => (await this.hooks)(name, body, signal),
    };
  }
}

/** `undefined` if the user ended it. */
function errorOf(ending: PaneEnding, agent: string): string | undefined {
  switch (ending.kind) {
    case 'closed':
      return undefined;
    case 'exited':
      return ending.code === 0
        ? undefined
        : `${agent} exited with code ${ending.code}. Run it in a terminal to see why, and check that it is logged in.`;
    case 'killed':
      return `${agent} was killed by ${ending.signal}.`;
    case 'unstarted':
      return `${agent} could not be started (${ending.error}). "Muster: Check Setup" says how to install it.`;
  }
}
