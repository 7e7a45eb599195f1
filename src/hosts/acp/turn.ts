// Passes an agent's updates and requests during one prompt on to its seat.
import { once } from 'node:events';
import type {
  RequestPermissionOutcome,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import type { AgentSeat } from '../../engine/ports/agent';
import type { Dialect } from './dialect';
import { mayRun } from './permissions';
import { outputOf, titleOf, updated } from './tool-call';
import type { SessionUsage } from './usage';

export class Turn {
  /** The text since the last tool call. */
  closingText = '';
  lastChunk = '';
  isCancelled = false;
  private readonly calls = new Map<string, ToolCallUpdate>();
  private readonly cancellation = new AbortController();
  private readonly cancelled = once(this.cancellation.signal, 'abort').then(() => undefined);

  constructor(
    private readonly seat: AgentSeat,
    private readonly usage: SessionUsage,
    private readonly dialect: Dialect,
  ) {}

  show(update: SessionUpdate): void {
    if (update.sessionUpdate === 'usage_update') this.usage.update(update);
    if (this.isCancelled) return;
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') this.showCall(update);
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text') {
      this.lastChunk = update.content.text;
      this.closingText += this.lastChunk;
      this.seat.said(this.lastChunk);
    }
  }

  /** Never answers "always", because an agent would store that in the user's configuration. */
  async answer({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionOutcome> {
    if (this.isCancelled) return { outcome: 'cancelled' };
    const allowed = await Promise.race([this.judge(toolCall).catch(() => false), this.cancelled]);
    const option =
      allowed === undefined ? undefined : options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'));
    return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' };
  }

  cancel(): void {
    this.isCancelled = true;
    this.cancellation.abort();
  }

  private async judge(call: ToolCallUpdate): Promise<boolean> {
    const { seat, dialect, cancellation } = this;
    if (dialect.forgetsCancelledTurn && !(await seat.awaitNextStep(cancellation.signal))) return false;
    return mayRun(seat, call, this.calls.get(call.toolCallId));
  }

  private showCall(update: ToolCallUpdate): void {
    const { calls, seat } = this;
    const known = calls.get(update.toolCallId);
    const call = updated(known, update);
    if (!known) this.closingText = this.lastChunk = '';
    if (update.status === 'completed' || update.status === 'failed') {
      calls.delete(call.toolCallId);
      seat.did(titleOf(call), outputOf(call), update.status === 'failed');
      const other = [...calls.values()].at(-1);
      seat.working(other && titleOf(other));
      if (other) return;
      this.usage.endStep();
      if (!this.dialect.forgetsCancelledTurn) seat.stepEnded();
    } else {
      calls.set(call.toolCallId, call);
      if (!known || titleOf(known) !== titleOf(call)) seat.working(titleOf(call));
    }
  }
}
