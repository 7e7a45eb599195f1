// The tool loop. Each step is read from the team's state and stored before the next, so resuming is the same as going on.
import { unlessAborted } from '../../engine/bounded-waits';
import type { Wait } from '../../models/back-off';
import { ModelError, type Model } from '../../models/port';
import { bytesIn } from '../../models/usage';
import { pause } from '../../team/budget';
import type { Decision } from '../../team/model/change';
import { mayWork, type OpenCall } from '../../team/model/state';
import { endTurn, failMember } from '../../team/members/turn-endings';
import { OUTCOME_UNKNOWN } from '../../team/members/turns';
import { describeCall } from '../../tools/describe-call';
import { backgroundOf, type Background } from '../briefing/background';
import { meter, openExchange, storeNotes, storeReply, type Exchange, type SessionContext } from './exchange';
import { ReplyStream, type Reply } from './reply';
import { respondTo } from './retry-policy';
import { closingTextOf } from './closing-call';

export class Turn {
  private readonly number: number;
  private readonly aborter = new AbortController();
  private readonly signal = this.aborter.signal;
  /** Of the member's own, in a row. */
  private retries = 0;
  private beforeRetry?: Wait;

  constructor(private readonly session: SessionContext) {
    this.number = session.member.turn;
  }

  /** False once the turn has ended, however that came about. */
  get isOpen(): boolean {
    const { team, member } = this.session;
    return !team.closed.aborted && team.state.working.has(member) && member.turn === this.number;
  }

  get canGoOn(): boolean {
    const { team, member } = this.session;
    return this.isOpen && !this.signal.aborted && mayWork(team.state, member);
  }

  abort(): void {
    this.aborter.abort();
  }

  /** Runs until the turn ends, the team pauses or the member is held. */
  async run(): Promise<void> {
    const { team, member } = this.session;
    try {
      while (this.canGoOn) await this.step();
    } catch (error) {
      if (this.signal.aborted || !this.isOpen) return;
      team.logError(error);
      await this.commit((change) => failMember(change, member, String(error)));
    } finally {
      team.activities.show(member, undefined);
    }
  }

  private step(): Promise<void> {
    const { member } = this.session;
    const [call] = member.openCalls;
    if (call) return this.callTool(call);
    const closingText = closingTextOf(member);
    return closingText === undefined ? this.askModel() : this.commit((change) => endTurn(change, member, closingText));
  }

  /** A turn that has ended changes nothing, whatever it was in the middle of. */
  private commit<T>(decide: Decision<T>): Promise<T | undefined> {
    const { team, member } = this.session;
    return team.commit(member.name, (change) => (this.isOpen ? decide(change) : undefined));
  }

  private async callTool(open: OpenCall): Promise<void> {
    const { team, member, toolbox } = this.session;
    if (open.started) {
      await this.commit((change) =>
        change.emit({
          type: 'call-finished',
          member: member.name,
          call: open.id,
          output: OUTCOME_UNKNOWN,
          failed: true,
        }),
      );
      return;
    }
    team.activities.show(member, { status: 'working', text: describeCall(open) });
    const { signal } = this;
    await unlessAborted(toolbox.call(open.name, open.input, { team, caller: member.name, open, signal }), signal);
  }

  /** One try at a request, or one wait for the chance. */
  private async askModel(): Promise<void> {
    const { team, env, member, limiter } = this.session;
    const { signal } = this;
    const ref = member.profile.model ?? '';
    const wait = this.beforeRetry ?? limiter.backOffFor(ref).wait;
    this.beforeRetry = undefined;
    if (wait) return this.sitOut(wait, ref);

    team.activities.show(member, { status: 'waiting', text: 'its model' });
    const model = await unlessAborted(env.models.open(ref, signal), signal).catch((error: unknown) =>
      this.recover(error, ref, limiter.backOffFor(ref).ticket),
    );
    if (!model) return;
    team.activities.show(member, { status: 'waiting', text: 'a free slot' });
    await limiter.inSlot(() => this.request(model), signal);
  }

  private async request(model: Model): Promise<void> {
    const { team, env, member, limiter } = this.session;
    const background = member.briefedOn === undefined ? await this.readBackground() : undefined;
    const { info } = model;
    const backOff = limiter.backOffFor(info.ref);
    const { ticket } = backOff;
    // Much can change while a member waits for its slot.
    if (!this.canGoOn || backOff.wait || member.profile.model !== info.ref) return;
    team.activities.show(member, { status: 'working', text: 'thinking' });
    const exchange = await this.commit((change) => openExchange(change, this.session, info, background));
    if (!exchange) return;

    if (exchange.compaction) team.activities.show(member, { status: 'working', text: 'compacting its context' });
    const reply = new ReplyStream(env, (text) => exchange.compaction ?? team.activities.showText(member, text));
    try {
      await reply.read(model, exchange.request, this.signal);
      if (exchange.compaction && !reply.text.trim()) throw new ModelError('other', 'It wrote no notes on its steps.');
    } catch (error) {
      const wasTaken = reply.hasBegun || (error instanceof ModelError && error.kind === 'stalled');
      await Promise.all([
        this.commit((change) => meter(change, this.session, exchange, wasTaken ? reply : undefined)),
        this.recover(error, info.ref, ticket, exchange),
      ]);
      return;
    }
    backOff.succeeded(ticket);
    this.retries = 0;
    await this.store(exchange, reply);
  }

  private async store(exchange: Exchange, reply: Reply): Promise<void> {
    const { info, compaction } = exchange;
    const notes = compaction && { info, compaction, text: reply.text, background: await this.readBackground() };
    await this.commit((change) => {
      meter(change, this.session, exchange, reply);
      if (notes) storeNotes(change, this.session, notes);
      else storeReply(change, this.session, reply);
    });
  }

  /** It reads files, so it is only for the requests that write a prompt: the first, and those that compact. */
  private readBackground(): Promise<Background> {
    const { env, member } = this.session;
    return backgroundOf(env, member, env.hosts.installed());
  }

  private async recover(error: unknown, ref: string, ticket: number, exchange?: Exchange): Promise<void> {
    const { team, env, member, limiter } = this.session;
    if (this.signal.aborted || !this.isOpen || member.profile.model !== ref) return;
    env.log.warn(`${team.state.name}: a request of ${member.name} to ${ref} failed: ${String(error)}`);
    const pauseTeam = (detail: string): Promise<void> =>
      this.commit((change) => pause(change, { cause: 'model', detail, model: ref }));
    const response = respondTo(error, ref, this.retries);
    switch (response.kind) {
      case 'pause':
        return pauseTeam(response.detail);
      case 'fail':
        return this.commit((change) => failMember(change, member, response.error));
      case 'shrink':
        if (exchange) limiter.shrink(exchange.info, bytesIn(exchange.request));
        return;
      case 'back-off':
        if (limiter.backOffFor(ref).failed(ticket, response.waitingFor, response.scheduleMs)) return;
        return pauseTeam(response.detail);
      case 'retry':
        this.retries++;
        this.beforeRetry = {
          reason: response.waitingFor,
          over: env.sleep(response.afterMs, this.signal).catch(() => undefined),
        };
    }
  }

  /** Moving the member to another model ends the wait. */
  private async sitOut({ reason, over }: Wait, ref: string): Promise<void> {
    const { team, member } = this.session;
    const done = new AbortController();
    team.activities.show(member, { status: 'waiting', text: reason });
    const moved = team.until(() => member.profile.model !== ref, AbortSignal.any([this.signal, done.signal]));
    await Promise.race([over, moved]).finally(() => done.abort());
  }
}
