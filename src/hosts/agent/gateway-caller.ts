import * as z from 'zod';
import type { AgentSeat } from '../../engine/ports/agent';
import type { Environment } from '../../engine/ports/environment';
import type { GatewayCaller, Printed } from '../../engine/ports/gateway';
import type { TeamForMembers } from '../../engine/ports/team-for-members';
import type { ToolSpec } from '../../models/port';
import { holdIfLooping } from '../../team/members/loops';
import { failure, Refusal, type Result } from '../../team/model/refusal';
import { isActive, mayWork, type Member, type OpenCall } from '../../team/model/state';
import { jobTools } from '../../tools/definitions/job-tools';
import { FailedOutput } from '../../tools/tool';
import type { Toolbox } from '../../tools/toolbox';
import { isLaunchedInSandbox } from './launch-rights';
import { updateWorkplace } from './workplace';

type HookAnswer = Parameters<AgentSeat['onHook']>[0];

/** A sandboxed agent is lent this tool, which otherwise only model sessions have. */
const COMMAND_TOOL = 'run_command';
const Command = z.object({ command: z.string() }).catch({ command: 'a command' });

/** What a member's agent can do through the gateway. */
export class MemberCaller implements GatewayCaller {
  onHook: (answer: HookAnswer) => void = () => undefined;
  private readonly hooks = new Promise<HookAnswer>((resolve) => (this.onHook = resolve));
  private onListed: () => void = () => undefined;
  readonly toolsListed = new Promise<void>((resolve) => (this.onListed = resolve));
  private calls = new AbortController();

  constructor(
    private readonly team: TeamForMembers,
    private readonly member: Member,
    private readonly env: Pick<Environment, 'settings' | 'models'>,
    private readonly toolbox: Toolbox,
    private readonly openStep: (title: string) => Promise<OpenCall | undefined>,
  ) {}

  async tools(): Promise<ToolSpec[]> {
    const { team, member, toolbox } = this;
    const hasModel = (await this.env.models.list()).length > 0;
    this.onListed();
    const usable = [
      ...toolbox.offeredTo(team, member.name, { inSession: false }),
      ...toolbox.offeredTo(team, member.name).filter(({ name }) => this.isLent(name)),
    ].filter(({ name }) => hasModel || !toolbox.get(name)?.needsModel);
    const hasJobs = usable.some(({ name }) => this.isLent(name) || toolbox.get(name)?.effect === 'delegates');
    return usable.filter(({ name }) => hasJobs || !jobTools.some((tool) => tool === toolbox.get(name)));
  }

  async call(name: string, input: unknown, hungUp: AbortSignal): Promise<Result | Printed> {
    const { team, member } = this;
    const signal = AbortSignal.any([hungUp, this.calls.signal]);
    if (this.isLent(name)) return this.runCommand(input, signal);
    // If this wait ends early, the toolbox refuses the call for the same reason, so the error can be ignored.
    if (this.toolbox.get(name)?.effect === 'sends-mail') await this.whileHeld(signal).catch(() => undefined);
    const result = await this.toolbox.call(name, input, { team, caller: member.name, byAgent: true, signal });
    // The member may have claimed a task or waited for others' work, so its folder is updated. The call has taken
    // effect even if the update fails.
    if (isActive(team.state)) await updateWorkplace(team, member, { isMidTurn: true, signal }).catch(() => undefined);
    return result;
  }

  async hook(name: string, body: unknown, signal: AbortSignal): Promise<unknown> {
    return (await this.hooks)(name, body, signal);
  }

  /** Ends the calls that are under way, such as a `wait_agent`. */
  cancelCalls(): void {
    this.calls.abort();
    this.calls = new AbortController();
  }

  private isLent(tool: string): boolean {
    return tool === COMMAND_TOOL && isLaunchedInSandbox(this.member);
  }

  /**
   * Runs the command as a step in the member's transcript, so that its requests for approval have a step to belong to.
   */
  private async runCommand(input: unknown, signal: AbortSignal): Promise<Result | Printed> {
    const { team, member } = this;
    const open = await this.openStep(`running ${Command.parse(input).command}`);
    if (!open) return failure(new Refusal('CANCELLED', 'Your turn has ended, so the command was not run.'));
    const result = await this.toolbox.call(COMMAND_TOOL, input, {
      team,
      caller: member.name,
      open,
      byAgent: true,
      signal,
    });
    if (!result.ok) return result;
    if (result.value instanceof FailedOutput) return { text: result.value.text, failed: true };
    return typeof result.value === 'string' ? { text: result.value, failed: false } : result;
  }

  /** An agent can exchange messages for ever within one turn, so Muster checks for a loop each time it sends one. */
  private async whileHeld(signal: AbortSignal): Promise<void> {
    const { team, member } = this;
    await team.commit(member.name, (change) => {
      const isAtWork = mayWork(change.state, member) && change.state.working.has(member);
      if (isAtWork) holdIfLooping(change, member, this.env.settings().maxExchanges);
    });
    await team.until(() => member.hold === undefined, signal);
  }
}
