// Tracks what Codex's threads have used. Codex reports that at the end of each step, once the step's tools have run.
import type { AgentSeat } from '../../engine/ports/agent';
import { RunningTotals, type Total } from '../agent/running-totals';
import type { Notice, TokenCounts } from './protocol';

/** The item types that belong to the reply itself. Any other type is a tool call, so another request will follow. */
const NO_TOOL = ['userMessage', 'agentMessage', 'reasoning', 'plan', 'webSearch', 'contextCompaction'];

const totalOf = (counts: TokenCounts, requests: number, model: string | undefined): Total => ({
  model,
  requests,
  input: counts.inputTokens,
  output: counts.outputTokens,
  cacheRead: counts.cachedInputTokens,
  cacheWrite: counts.cacheWriteInputTokens,
});

const without = (total: TokenCounts, part: TokenCounts): TokenCounts => ({
  inputTokens: total.inputTokens - part.inputTokens,
  outputTokens: total.outputTokens - part.outputTokens,
  cachedInputTokens: total.cachedInputTokens - part.cachedInputTokens,
  cacheWriteInputTokens: total.cacheWriteInputTokens - part.cacheWriteInputTokens,
});

export class ThreadUsage {
  /** The model of the member's thread. Its sub-agents are taken to use the same. */
  model: string | undefined;
  readonly #totals: RunningTotals;
  readonly #withTurns = new Set<string>();
  readonly #withTools = new Set<string>();

  constructor(private readonly seat: AgentSeat) {
    this.#totals = new RunningTotals(seat);
  }

  /** `shown` is the thread that the interface shows. */
  hear(notice: Notice, shown: string | undefined): void {
    if (notice.method === 'thread/started') return;
    const { threadId } = notice.params;
    if (notice.method === 'turn/started') {
      this.#withTurns.add(threadId);
      this.#withTools.delete(threadId);
    } else if (notice.method === 'item/completed') {
      this.#withTurns.add(threadId);
      if (!NO_TOOL.includes(notice.params.item.type)) this.#withTools.add(threadId);
    } else if (notice.method === 'thread/settings/updated') {
      if (threadId === shown) this.model = notice.params.threadSettings.model;
    } else if (notice.method === 'thread/tokenUsage/updated') {
      this.#charge(threadId, notice.params.tokenUsage);
      if (this.#withTools.delete(threadId) && threadId === shown) this.seat.stepEnded();
    }
  }

  #charge(threadId: string, { total, last }: { total: TokenCounts; last: TokenCounts }): void {
    const { model } = this;
    // A resumed or forked thread's total includes its earlier usage, and Codex repeats that total to a new subscriber.
    if (!this.#totals.of(threadId))
      this.#totals.startAt(threadId, totalOf(this.#withTurns.has(threadId) ? without(total, last) : total, 0, model));
    const before = this.#totals.of(threadId);
    if (before && total.inputTokens + total.outputTokens > before.input + before.output)
      void this.#totals.report({ [threadId]: totalOf(total, before.requests + 1, model) });
  }
}
