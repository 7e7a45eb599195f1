// Keeps one long-lived sandbox for each member, so that a command can reach a server that an earlier command started.
import type { Policy, Sandbox, SandboxedCommand } from '../../sandbox/port';
import { closeHostRequests } from '../../team/members/host-requests';
import { writingBan } from '../../team/members/write-access';
import { holderOf } from '../../team/merging/state';
import type { TeamEvent } from '../../team/model/events';
import { MUSTER } from '../../team/model/names';
import { known, memberOf, type Approval, type Member } from '../../team/model/state';
import type { CommandOptions } from '../../workspace/command';
import type { LiveState } from '../live-state';
import { askAboutHosts } from './ask-about-hosts';
import { isSandboxed, type SandboxPorts } from './mode';

interface Opened {
  sandbox: Sandbox;
  /** Oldest first. */
  running: Set<{ command: string }>;
}

export class MemberSandboxes {
  private readonly opened = new Map<Member, Opened>();

  constructor(
    private readonly team: LiveState,
    private readonly ports: SandboxPorts,
  ) {}

  /** Call this only in the process that runs the team. */
  watch(): void {
    const { team } = this;
    team.onCommit((events) => events.forEach((event) => this.hear(event)));
    team.closed.addEventListener('abort', () => [...this.opened.keys()].forEach((member) => this.close(member)));
  }

  /** Whether the member's commands run in the sandbox, as things are now. */
  holdsFor(member: Member): Promise<boolean> {
    return isSandboxed(this.team, this.ports, member);
  }

  /** The member must have entered its worktree. */
  start(member: Member, command: string, options: CommandOptions): SandboxedCommand {
    this.team.closed.throwIfAborted();
    const opened = this.opened.get(member) ?? {
      sandbox: this.ports.sandboxes.open(() => this.policyFor(member)),
      running: new Set(),
    };
    this.opened.set(member, opened);
    const started = opened.sandbox.start(command, options);
    const run = { command };
    opened.running.add(run);
    return { output: () => started.output(), done: started.done.finally(() => opened.running.delete(run)) };
  }

  private policyFor(member: Member): Policy {
    const { team, ports } = this;
    const { state } = team;
    const { folder, port } = known(state.worktrees.get(holderOf(state, member.name)), 'a worktree');
    // A connection does not say which command it is from. The latest is the likeliest.
    const purpose = (): string => [...(this.opened.get(member)?.running ?? [])].at(-1)?.command ?? '';
    return {
      worktree: folder,
      writable: writingBan(state, member) === undefined,
      caches: 'members',
      // A subagent shares the worktree, but its port can lead into only one sandbox.
      port: member.profile.parent === undefined ? port : undefined,
      allowed: ports.settings().sandbox,
      askAboutHosts: (hosts, over) =>
        askAboutHosts(team, ports.settings(), { member: member.name, purpose: purpose() }, hosts, over),
    };
  }

  private hear(event: TeamEvent): void {
    const { team } = this;
    // Test now, so that the user learns of a missing sandbox before a command asks for approval.
    if (event.type === 'turn-started') isSandboxed(team, this.ports).catch(team.logError);
    if (event.type === 'goal-finished') this.dropHostRequests(() => true);
    if (event.type !== 'member-stopped') return;
    this.close(memberOf(team.state, event.member));
    this.dropHostRequests(({ member }) => member === event.member);
  }

  /** Closes requests whose command was ended by a restart. A command that is still waiting asks again. */
  private dropHostRequests(isOver: (request: Approval) => boolean): void {
    const { team } = this;
    if (team.state.hostRequests.size > 0)
      team.commit(MUSTER, (change) => closeHostRequests(change, isOver)).catch(team.logError);
  }

  private close(member: Member): void {
    this.opened.get(member)?.sandbox.close().catch(this.team.logError);
    this.opened.delete(member);
  }
}
