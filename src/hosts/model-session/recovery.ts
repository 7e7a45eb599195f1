// Handles the failed requests of one turn, by waiting, moving to another model, failing the member or pausing the team.
import { startWait, type Wait } from '../../models/back-off';
import { bytesInRequest } from '../../models/usage';
import { canDoWithout } from '../../team/attempts/state';
import { pause } from '../../team/budget';
import { failMember } from '../../team/members/turn-endings';
import type { Decision } from '../../team/model/change';
import { isActive, mayWork } from '../../team/model/state';
import { dayAndTimeText } from '../../team/model/time-text';
import type { Exchange, SessionContext } from './exchange';
import { fallBack, readFallbacks, unknownFallbacksText } from './fallbacks';
import { EmptyReply, respondTo, wordsOf, type Response } from './retry-policy';

/** A provider counts as down once the total wait for it would exceed this. */
const DOWN_AFTER_MS = 60_000;

interface OpenTurn {
  readonly signal: AbortSignal;
  readonly isOpen: boolean;
  commit<T>(decide: Decision<T>): Promise<T | undefined>;
}

/**
 * `ticket` is the back-off's ticket from when the request was sent. There is no `exchange` if the model could not be
 * opened.
 */
interface Attempt {
  ref: string;
  ticket: number;
  exchange?: Exchange;
}

export class Recovery {
  /** The member's own retries in a row, on one model, and the wait before the next. */
  private own?: { ref: string; retries: number; wait?: Wait };

  constructor(
    private readonly session: SessionContext,
    private readonly turn: OpenTurn,
  ) {}

  succeeded({ ref, ticket }: Attempt): void {
    this.session.limiter.backOffFor(ref).succeeded(ticket);
    this.own = undefined;
  }

  /** Returns the wait, if any, that must pass before the member's next request to `ref`. */
  takeWait(ref: string): Wait | undefined {
    const wait = this.own?.ref === ref ? this.own.wait : undefined;
    if (this.own) this.own.wait = undefined;
    return wait ?? this.session.limiter.backOffFor(ref).wait;
  }

  /** Retry Now and a pause end the wait for everyone. Moving the member to another model ends it for the member. */
  async sitOut(wait: Wait, ref: string): Promise<void> {
    const { team, member } = this.session;
    const { waitingFor, problem, words, until: at } = wait;
    const retry = { model: ref, waitingFor, problem, words, at };
    await this.turn.commit((change) => {
      if (mayWork(change.state, member) && this.isOn(ref))
        change.emit({ type: 'retry-awaited', member: member.name, retry });
    });
    team.activities.show(member, { status: 'waiting', text: waitingFor });
    const done = new AbortController();
    const ended = team.until(() => member.retry !== retry, AbortSignal.any([this.turn.signal, done.signal]));
    await Promise.race([wait.over, ended]).finally(() => done.abort());
    if (this.isOn(ref) && member.hold === undefined) wait.skip();
  }

  async failed(error: unknown, attempt: Attempt): Promise<void> {
    const { team, env, member, limiter } = this.session;
    const { ref, ticket, exchange } = attempt;
    if (!this.isOn(ref)) return;
    const retries = this.own?.ref === ref ? this.own.retries : 0;
    const response = { ...respondTo(error, ref, retries), words: wordsOf(error) };
    env.log.warn(`${team.state.name}: a request of ${member.name} to ${ref} failed: ${response.words}`);
    const resetAt = response.kind === 'pause' && response.resetAfterMs ? env.now() + response.resetAfterMs : undefined;

    let unknown: string[] = [];
    if (env.settings().fallbackModels.length > 0 && this.callsForFallback(response, attempt)) {
      const fallbacks = await readFallbacks(env);
      unknown = fallbacks.unknown;
      if (unknown.length > 0) env.log.warn(unknownFallbacksText(unknown));
      await fallBack(this.session, fallbacks.models, { ref, problem: response.problem, resetAt });
      if (!this.isOn(ref)) return;
    }
    // The team does not wait for a judge's provider to come back.
    if (member.profile.judge && (response.kind === 'pause' || this.callsForFallback(response, attempt)))
      return this.fail(response);
    switch (response.kind) {
      case 'pause':
        // A subagent's parent can do without it.
        if (error instanceof EmptyReply && member.profile.parent !== undefined) return this.fail(response);
        return this.pauseTeam(ref, response, { resetAt, unknown });
      case 'fail':
        return this.fail(response);
      case 'shrink':
        if (exchange) limiter.shrink(exchange.info, bytesInRequest(exchange.request));
        return;
      case 'back-off':
        if (limiter.backOffFor(ref).failed(ticket, response, response.scheduleMs)) return;
        return this.pauseTeam(ref, response, { unknown });
      case 'retry':
        this.own = { ref, retries: retries + 1, wait: startWait(env, response, response.afterMs, this.turn.signal) };
    }
  }

  private isOn(ref: string): boolean {
    return !this.turn.signal.aborted && this.turn.isOpen && this.session.member.profile.model === ref;
  }

  /**
   * A member leaves its own model only if that is down or out of quota. It leaves a fallback whenever that cannot be
   * used.
   */
  private callsForFallback(response: Response, { ref, ticket }: Attempt): boolean {
    const { member, limiter } = this.session;
    if (response.kind === 'back-off')
      return response.isOut || limiter.backOffFor(ref).wouldOutlast(ticket, response.scheduleMs, DOWN_AFTER_MS);
    return response.kind === 'pause' && (response.isOut || member.fallback !== undefined);
  }

  private fail({ problem }: Pick<Response, 'problem'>): Promise<void> {
    return this.turn.commit((change) => failMember(change, this.session.member, problem));
  }

  /** If the member is on a fallback, the pause also ends when the limit of its own model resets. */
  private pauseTeam(
    model: string,
    { problem, advice }: { problem: string; advice: string },
    { resetAt = Infinity, unknown }: { resetAt?: number; unknown: string[] },
  ): Promise<void> {
    const { fallback } = this.session.member;
    const soonest = Math.min(resetAt, fallback?.isReset ? fallback.returnAt : Infinity);
    const resumeAt = Number.isFinite(soonest) ? soonest : undefined;
    const whose = soonest === resetAt ? 'its' : `${fallback?.own ?? ''}'s`;
    const next =
      resumeAt === undefined ? advice : `The team is paused until ${whose} reset, on ${dayAndTimeText(resumeAt)}.`;
    const detail = [`${problem}.`, next, unknown.length > 0 && unknownFallbacksText(unknown)].filter(Boolean).join(' ');
    if (canDoWithout(this.session.team.state, this.session.member)) return this.fail({ problem });
    return this.turn.commit((change) => {
      if (resumeAt !== undefined && isActive(change.state)) change.emit({ type: 'provider-noted', text: detail });
      pause(change, { cause: 'model', detail, model, resumeAt });
    });
  }
}
