// The tool loop. Each step is read from the team's state and stored before the next, so resuming is the same as going on.
import { unlessAborted } from '../../engine/bounded-waits';
import { ModelError, type Model } from '../../models/port';
import { skillLines } from '../../roles/skills';
import { pauseFor } from '../../team/budget';
import { notify } from '../../team/mail/mailbox';
import type { Decision } from '../../team/model/change';
import { mayWork, type OpenCall } from '../../team/model/state';
import { AFTER_EMPTY_REPLY, owesWords } from '../../team/members/empty-replies';
import { keepInterruptedReply } from '../../team/members/interrupted-replies';
import { endTurn, failMember } from '../../team/members/turn-endings';
import { OUTCOME_UNKNOWN } from '../../team/members/turns';
import { describeCall } from '../../tools/describe-call';
import { backgroundOf } from '../briefing/background';
import { nextCalls, reasonToSkip } from './call-order';
import {
  meter,
  openExchange,
  storeNotes,
  storeReply,
  type Exchange,
  type SessionBackground,
  type SessionContext,
} from './exchange';
import { isDueBack, returnToOwnModels } from './fallbacks';
import { showingImages } from './images';
import { Recovery } from './recovery';
import { ReplyStream, type Reply } from './reply';
import { EmptyReply } from './retry-policy';
import { closingTextOf } from './closing-call';
import { isCutShort, isEmpty } from './unfinished-replies';

const MAX_CUTS_IN_A_ROW = 5;

export class Turn {
  private readonly number: number;
  private readonly aborter = new AbortController();
  readonly signal = this.aborter.signal;
  private readonly recovery: Recovery;
  /** Replies in a row that reached the length limit with no whole call. */
  private cuts = 0;

  constructor(private readonly session: SessionContext) {
    this.number = session.member.turn;
    this.recovery = new Recovery(session, this);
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
    if (call) return this.callTools(call);
    const closingText = closingTextOf(member);
    return closingText === undefined ? this.askModel() : this.commit((change) => endTurn(change, member, closingText));
  }

  /** Commits only while the turn is open, so that work which finishes after the turn's end changes nothing. */
  commit<T>(decide: Decision<T>): Promise<T | undefined> {
    const { team, member } = this.session;
    return team.commit(member.name, (change) => (this.isOpen ? decide(change) : undefined));
  }

  /** Makes the next call, or the next few if they only read. */
  private async callTools(first: OpenCall): Promise<void> {
    const { team, member, toolbox } = this.session;
    const output = first.started ? OUTCOME_UNKNOWN : reasonToSkip(member, first, toolbox);
    if (output !== undefined) {
      await this.commit((change) =>
        change.emit({ type: 'call-finished', member: member.name, call: first.id, output, failed: true }),
      );
      return;
    }
    const calls = nextCalls(member, toolbox);
    const others = calls.length > 1 ? ` and ${calls.length - 1} more` : '';
    team.activities.show(member, { status: 'working', text: describeCall(first) + others });
    const { signal } = this;
    let after: Promise<unknown> | undefined;
    for (const open of calls)
      after = toolbox.call(open.name, open.input, { team, caller: member.name, open, after, signal });
    if (after) await unlessAborted(after, signal);
  }

  /** Either tries one request, or sits out one wait before it. */
  private async askModel(): Promise<void> {
    const { team, env, member, limiter } = this.session;
    const { signal } = this;
    if (isDueBack(member, env.now())) return returnToOwnModels(this.session);
    const ref = member.profile.model ?? '';
    const wait = this.recovery.takeWait(ref);
    if (wait) return this.recovery.sitOut(wait, ref);

    team.activities.show(member, { status: 'waiting', text: 'its model' });
    const model = await unlessAborted(env.models.open(ref, signal), signal).catch((error: unknown) =>
      this.recovery.failed(error, { ref, ticket: limiter.backOffFor(ref).ticket }),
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
    const attempt = { ref: info.ref, ticket, exchange };

    if (exchange.compaction) team.activities.show(member, { status: 'working', text: 'compacting its context' });
    const reply = new ReplyStream(env, (text) => exchange.compaction ?? team.activities.showText(member, text));
    try {
      await reply.read(showingImages(model, team), exchange.request, this.signal);
      if (exchange.compaction && !reply.text.trim())
        throw new ModelError('other', 'The model wrote no summary when Muster asked it to shorten its context.');
      if (isEmpty(reply) && owesWords(team.state, member)) throw new EmptyReply('its reply was empty');
    } catch (error) {
      const wasCut = !this.isOpen;
      const wasTaken =
        reply.hasBegun || error instanceof EmptyReply || (error instanceof ModelError && error.kind === 'stalled');
      await Promise.all([
        this.commit((change) => {
          meter(change, this.session, exchange, wasTaken ? reply : undefined);
          // A model that thinks its turn is over would give the same empty reply to the same request, so a notice is
          // added.
          if (error instanceof EmptyReply) notify(change, member.name, 'quiet', AFTER_EMPTY_REPLY);
        }),
        this.recovery.failed(error, attempt),
        wasCut && this.keepInterrupted(exchange, reply),
      ]);
      return;
    }
    if (!this.isOpen) return this.keepInterrupted(exchange, reply);
    this.recovery.succeeded(attempt);
    await this.store(exchange, reply);
  }

  /**
   * Stores the text of an interrupted reply, without making its calls. The next turn's first request waits for this.
   */
  private async keepInterrupted({ compaction }: Exchange, { text }: Reply): Promise<void> {
    const { team, member } = this.session;
    if (compaction || !text.trim() || team.whyReadOnly || team.closed.aborted) return;
    await team.commit(member.name, (change) => keepInterruptedReply(change, member, text));
  }

  private async store(exchange: Exchange, reply: Reply): Promise<void> {
    const { info, compaction } = exchange;
    const notes = compaction && { info, compaction, text: reply.text, background: await this.readBackground() };
    if (!notes) this.cuts = isCutShort(reply) ? this.cuts + 1 : 0;
    await this.commit((change) => {
      meter(change, this.session, exchange, reply);
      if (notes) storeNotes(change, this.session, notes);
      else storeReply(change, this.session, reply);
      if (this.cuts < MAX_CUTS_IN_A_ROW) return;
      const detail = `${info.ref} has reached its length limit in ${this.cuts} replies in a row. The work is not finished. Resume to let it go on, or change the model.`;
      pauseFor(change, this.session.member, { cause: 'model', detail, model: info.ref }, 'Its replies were too long');
    });
  }

  /** This reads files, so it is called only for requests that build a prompt: the first one, and compactions. */
  private async readBackground(): Promise<SessionBackground> {
    const { env, member } = this.session;
    const [background, skills] = await Promise.all([
      backgroundOf(env, member, env.hosts.installed()),
      skillLines(env.workspace, member.profile.cwd),
    ]);
    return { ...background, skills };
  }
}
