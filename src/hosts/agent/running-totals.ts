// Charges an agent that reports running totals. The agent can outlive a reload, and each increase is charged exactly
// once, whichever window sees it.
import * as z from 'zod';
import type { AgentSeat, AgentUsage } from '../../engine/ports/agent';
import { parseJson } from './parse-json';

const NOTE = 'muster.charged';
const MAX_REQUESTS = 100_000;
const AMOUNTS = ['requests', 'input', 'output', 'cacheRead', 'cacheWrite', 'cost'] as const;

const amount = z.number().nonnegative();
const Total = z.object({
  model: z.string().optional(),
  requests: z.int().nonnegative().max(MAX_REQUESTS),
  input: amount,
  output: amount,
  cacheRead: amount,
  cacheWrite: amount,
  cost: amount.optional(),
});
export type Total = z.infer<typeof Total>;

/** Each key names something that has a total of its own, such as one model in one session. */
export const Totals = z.record(z.string(), Total);
export type Totals = z.infer<typeof Totals>;

export class RunningTotals {
  private readonly charged: Partial<Totals>;

  /** The totals of an earlier process are dropped. */
  constructor(private readonly seat: AgentSeat) {
    this.charged = (seat.isRunning ? parseJson(Totals, seat.notes[NOTE] ?? '') : undefined) ?? {};
  }

  of(key: string): Total | undefined {
    return this.charged[key];
  }

  /** Sets the starting value of a total that includes what was spent before the agent was launched. */
  startAt(key: string, total: Total): void {
    this.charged[key] = total;
  }

  /** `spent` is for an agent that gives one cost for all its totals. */
  async report(totals: Totals, spent?: number): Promise<void> {
    const usages: AgentUsage[] = [];
    for (const [key, total] of spent === undefined ? Object.entries(totals) : this.withCosts(totals, spent)) {
      const before = this.charged[key];
      // A report can arrive twice, or after its successor.
      if (before && !AMOUNTS.some((name) => (total[name] ?? 0) > (before[name] ?? 0))) continue;
      const usage: AgentUsage = { ...total };
      for (const name of AMOUNTS)
        if (total[name] !== undefined) usage[name] = Math.max(total[name] - (before?.[name] ?? 0), 0);
      usages.push(usage);
      this.charged[key] = total;
    }
    if (usages.length > 0) await this.seat.used(usages, { [NOTE]: JSON.stringify(this.charged) });
  }

  /**
   * Returns the totals that have grown. The uncharged part of `spent` is split among them in proportion to their new
   * tokens.
   */
  private withCosts(totals: Totals, spent: number): [string, Total][] {
    const { charged } = this;
    const tokensOf = (total?: Total): number => (total ? total.input + total.output : 0);
    const grown = Object.entries(totals)
      .map(([key, total]) => ({ key, total, more: tokensOf(total) - tokensOf(charged[key]) }))
      .filter(({ more }) => more > 0);
    const due = Object.values(charged).reduce((rest, total) => rest - (total?.cost ?? 0), spent);
    const perToken = Math.max(due, 0) / grown.reduce((sum, { more }) => sum + more, 0);
    return grown.map(({ key, total, more }) => [key, { ...total, cost: (charged[key]?.cost ?? 0) + more * perToken }]);
  }
}
