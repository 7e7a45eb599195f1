// Tracks what an ACP agent has used. The protocol gives only the size of its context and, at times, its session's cost.
// Each request sends the whole context, so that size is the estimate of a request's tokens until the agent reports
// them.
import type { UsageUpdate } from '@agentclientprotocol/sdk';
import type { AgentSeat, AgentUsage } from '../../engine/ports/agent';
import type { Dialect, Tokens } from './dialect';

const COST_NOTE = 'sessionCost';
const NO_TOKENS: Tokens = { input: 0, output: 0 };

const difference = (tokens: Tokens, less: Tokens): Tokens => ({
  input: tokens.input - less.input,
  output: tokens.output - less.output,
  cacheRead: (tokens.cacheRead ?? 0) - (less.cacheRead ?? 0),
  cacheWrite: (tokens.cacheWrite ?? 0) - (less.cacheWrite ?? 0),
});

export class SessionUsage {
  private context = 0;
  /** What the session has cost, and its tokens. Either can be unknown for a loaded one, until it is first reported. */
  private cost?: number;
  private tokens?: Tokens;
  /** Whether this step's request has been counted. */
  private isCounted = false;
  /**
   * Whether the agent has reported its context size in this turn. Until it has, each round of tool calls counts as one
   * request.
   */
  private hasUpdated = false;
  /** The number of counted requests whose tokens will be estimated from the next update. */
  private unsized = 0;
  /** The estimates that the agent's own figures may still replace. */
  private estimates: AgentUsage[] = [];
  private charged: Promise<void> = Promise.resolve();

  constructor(
    private readonly seat: AgentSeat,
    private readonly dialect: Dialect,
    private readonly session: { model?: string; isLoaded: boolean },
  ) {
    const noted = seat.notes[COST_NOTE];
    if (!session.isLoaded) [this.cost, this.tokens] = [0, NO_TOKENS];
    else if (noted !== undefined) this.cost = Number(noted);
  }

  update({ used, cost }: Pick<UsageUpdate, 'used' | 'cost'>): void {
    this.hasUpdated = true;
    const dollars = cost?.currency === 'USD' ? cost.amount : undefined;
    const more = dollars === undefined ? undefined : Math.max(dollars - (this.cost ?? dollars), 0);
    this.cost = dollars ?? this.cost;
    const notes = dollars === undefined ? undefined : { [COST_NOTE]: String(dollars) };
    this.estimate({ ...this.sizeUp(used), cost: more }, notes);
  }

  /** Call this when all the tool calls that the agent has announced have ended. */
  endStep(): void {
    if (this.dialect.usage && !this.hasUpdated) {
      this.estimate({ requests: 1, input: 0 });
      this.unsized++;
    }
    this.isCounted = false;
  }

  /** `answer` is the agent's answer to the prompt, or undefined if the turn has failed. */
  endTurn(answer: unknown): Promise<void> {
    const { usage } = this.dialect;
    const given = usage?.read(answer) ?? [];
    const [first] = given;
    if (usage?.of === 'turn' && first) this.replaceEstimates(given);
    if (usage?.of === 'last request' && first && !this.isCounted) this.update({ used: first.input + first.output });
    if (usage?.of === 'session' && first) {
      if (this.tokens) this.replaceEstimates([difference(first, this.tokens)]);
      this.tokens = first;
    }
    // The session's next figures will also cover a turn that ended without any.
    if (usage?.of !== 'session' || first) this.estimates = [];
    this.isCounted = this.hasUpdated = false;
    return this.charged;
  }

  /** Assumes that the context grew evenly, and that what it held before was in the provider's cache. */
  private sizeUp(used: number): Omit<AgentUsage, 'output'> {
    // A request that was cancelled has no size.
    if (used <= 0) return { requests: 0, input: 0 };
    const { isCounted, unsized } = this;
    const kept = Math.min(this.context, used);
    const earlier = Math.round((unsized * (kept + used)) / 2);
    [this.context, this.unsized, this.isCounted] = [used, 0, true];
    if (isCounted) return { requests: 0, input: used - kept };
    return { requests: 1, input: earlier + used, cacheRead: unsized > 0 ? earlier : kept };
  }

  private estimate(known: Omit<AgentUsage, 'output'>, notes?: Record<string, string>): void {
    const usage = this.complete({ ...known, output: 0, isEstimate: true });
    this.estimates.push(usage);
    this.charged = this.seat.used([usage], notes);
  }

  private replaceEstimates(exact: Tokens[]): void {
    // The turn's last request makes no tool calls, so `endStep` has not counted it.
    const last = this.hasUpdated ? 0 : 1;
    this.unsized = 0;
    const withdrawn = this.estimates.map((estimate) => ({ ...difference(NO_TOKENS, estimate), requests: 0 }));
    const usages = [...withdrawn, ...exact.map((tokens, index) => ({ ...tokens, requests: index === 0 ? last : 0 }))];
    this.charged = this.seat.used(usages.map((usage) => this.complete(usage)));
    this.session.model = exact.at(-1)?.model ?? this.session.model;
  }

  private complete(usage: AgentUsage): AgentUsage {
    const cost = usage.cost ?? (this.dialect.hasListPrices ? undefined : 0);
    return { model: this.session.model, ...usage, cost };
  }
}
