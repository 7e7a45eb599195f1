// One running Claude Code: follows its hook log and its presence, reports to the seat, and hands over mail.
import { watch, type FSWatcher } from 'node:fs';
import type { AgentSeat, AgentSession, MailParts } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import { USER } from '../../team/model/names';
import { messageOf } from '../../team/model/refusal';
import { ChangeNotifier } from '../agent/change-notifier';
import { Countdown } from './countdown';
import { appendEvent, followLog, type HookEvent } from './hook-log';
import { isTaken, nudgeWaiter, offerMail, withdrawMail, type Offer, type Route } from './mail-slot';
import { asNotification, asPrompt } from './offers';
import { PresenceFile, type Presence } from './presence';
import { advance, type Turn } from './turn';
import { TypedPrompts } from './typed-prompts';

/** No hook runs before the dialogs at start-up are answered, so silence is the only sign of them. */
const STARTUP_MS = 5000;
/**
 * Claude Code is idle for a moment before the hook that reports a failure or brings a subagent's result, so Muster
 * waits this long.
 */
const LATE_HOOK_MS = 1500;
/** Mail waits for the team's tools to load, but only this long, because a policy can keep them from ever loading. */
const TOOLS_MS = 30_000;
const DROPPED_MAIL_MS = 5000;
/** Presses are well apart, since two in quick succession clear the user's draft. */
const ESCAPE_MS = 3000;
const ESCAPES = 3;

const INTERRUPTED_BY_MUSTER =
  'Your last turn was interrupted through Muster, by the lead or the user, not in your terminal.';

interface Delivery {
  id: string;
  route: Route;
  /** The form in which the delivery is offered a second and last time, if Claude Code does not take it. */
  again?: Offer;
  arrived: () => void;
}

export class ClaudeCodeSession implements AgentSession {
  readonly steers = true;
  private turn: Turn = { phase: 'starting' };
  private presence?: Presence;
  private delivery?: Delivery;
  private reported?: string;
  private remembered?: string;
  private watcher?: FSWatcher;
  private awaitsTools: boolean;
  private hasPlugin = true;
  private readonly countdowns = {
    startup: this.countdown(STARTUP_MS, () => this.seat.waiting('the trust or login dialog in its terminal')),
    tools: this.countdown(TOOLS_MS, () => this.stopAwaitingTools()),
    silence: this.countdown(LATE_HOOK_MS, () => {
      const isAnswered = this.turn.phase === 'open' && this.turn.isAnswered;
      if (!isAnswered) this.seat.interrupted();
      this.log(isAnswered ? { kind: 'finished' } : { kind: 'interrupted', by: 'user' });
    }),
    // Claude Code can drop what it has queued, so the mail is offered again. If the first copy comes up after all, it
    // is blocked.
    dropped: this.countdown(DROPPED_MAIL_MS, () => {
      const { delivery, seat } = this;
      if (!delivery?.again) return;
      if (!isTaken(seat.folder, 'prompt')) this.hasPlugin = false;
      this.delivery = { id: offerMail(seat.folder, delivery.again), route: 'mail', arrived: delivery.arrived };
    }),
  };
  private readonly changes = new ChangeNotifier();
  private readonly presenceFile = new PresenceFile(() => this.refresh());
  private readonly readLog: () => HookEvent[];
  private readonly typedPrompts: TypedPrompts;

  constructor(private readonly seat: AgentSeat) {
    this.readLog = followLog(seat.folder);
    this.typedPrompts = new TypedPrompts(seat, () => this.refresh());
    this.remembered = seat.notes.session;
    this.awaitsTools = !seat.isRunning;
    void seat.toolsListed.then(() => this.stopAwaitingTools());
  }

  /** Call it once the process is running. */
  begin(): void {
    const { seat } = this;
    withdrawMail(seat.folder);
    this.watcher = watch(seat.folder, () => this.refresh()).on('error', (error) => this.fail(error));
    this.typedPrompts.open(this.readLog, (event) => this.take(event));
    this.refresh();
  }

  /** During a turn, a prompt from the plugin would wait until the turn ends, so it is not used then. */
  get takesPrompt(): boolean {
    return this.hasPlugin && this.turn.phase !== 'open';
  }

  deliver(text: string, signal: AbortSignal, parts: MailParts): Promise<void> {
    const { turn, seat } = this;
    // Claude Code tells the model that the user stopped it, whoever pressed the key.
    const preface = turn.phase === 'interrupted' && turn.by === 'muster' ? INTERRUPTED_BY_MUSTER : undefined;
    const again = asNotification(text, parts, preface);
    const offer =
      this.takesPrompt && parts.messages.every(({ from }) => from === USER) ? asPrompt(parts, preface) : again;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const withdraw = (): void => {
        withdrawMail(seat.folder);
        // A hook may have accepted the mail just before it was withdrawn.
        this.refresh();
        if (!this.delivery) return;
        this.delivery = undefined;
        reject(new ExpectedError('The mail was withdrawn.'));
      };
      const arrived = (): void => {
        signal.removeEventListener('abort', withdraw);
        this.delivery = undefined;
        resolve();
      };
      this.delivery = { id: offerMail(seat.folder, offer), route: offer.route, again, arrived };
      signal.addEventListener('abort', withdraw, { once: true });
    });
  }

  async interrupt(): Promise<void> {
    this.refresh();
    // If Claude Code is busy without a turn, a prompt is passing through the hooks. It will either open a turn or be
    // blocked.
    await this.until(() => this.turn.phase === 'open' || this.presence?.status !== 'busy');
    const isOver = (): boolean => this.turn.phase !== 'open' || this.isAtRest || !this.watcher;
    const canTell = this.presence !== undefined && this.turn.phase === 'open' && !this.turn.hasDelegated;
    // It can take more than one press, as in Vim mode or with a menu open.
    for (let press = 0; press < (canTell ? ESCAPES : 1) && !isOver(); press++) {
      await this.seat.pressEscape();
      await this.until(isOver);
    }
    if (canTell && !isOver()) throw new ExpectedError('Claude Code did not end its turn when Esc was pressed.');
    if (this.watcher) this.log({ kind: 'interrupted', by: 'muster' });
  }

  dispose(): void {
    this.watcher?.close();
    this.watcher = undefined;
    this.presenceFile.close();
    this.typedPrompts.close();
    for (const countdown of Object.values(this.countdowns)) countdown.update(false);
    nudgeWaiter(this.seat.folder);
    this.changes.notify();
  }

  private stopAwaitingTools(): void {
    this.awaitsTools = false;
    this.refresh();
  }

  private get isAtRest(): boolean {
    return this.presence?.status === 'idle' || this.presence?.status === 'shell';
  }

  private async until(condition: () => boolean): Promise<void> {
    await this.changes.until(condition, AbortSignal.timeout(ESCAPE_MS)).catch(() => undefined);
    this.refresh();
  }

  private log(event: HookEvent): void {
    appendEvent(this.seat.folder, event);
    this.refresh();
  }

  private fail(error: unknown): void {
    this.seat.failed(`Muster lost track of Claude Code (${messageOf(error)}). Bring the member back to go on.`);
  }

  private guarded(action: () => void): void {
    try {
      if (this.watcher) action();
    } catch (error) {
      this.fail(error);
    }
  }

  private countdown(ms: number, onEnd: () => void): Countdown {
    return new Countdown(
      ms,
      () => this.refresh(),
      () => this.guarded(onEnd),
    );
  }

  private refresh(): void {
    this.guarded(() => {
      for (const event of this.readLog()) this.take(event);
      this.typedPrompts.look();
      this.presence = this.presenceFile.read();
      this.react();
    });
    this.changes.notify();
  }

  private take(event: HookEvent): void {
    const startsTurn = this.turn.phase !== 'open';
    this.turn = advance(this.turn, event);
    if (event.kind === 'started') this.presenceFile.follow(event.pid, event.transcript);
    if (event.kind !== 'prompted') return;
    this.reported = undefined;
    if (event.submitted) this.typedPrompts.take(event.submitted, event.transcript, startsTurn);
    if (event.delivery === this.delivery?.id) this.delivery?.arrived();
    // Only a session that has had a prompt can be resumed. The user may change to another, with /clear or /resume.
    const { session, transcript } = event;
    if (session === this.remembered) return;
    this.remembered = session;
    this.seat.remember({ session, transcript, cwd: this.seat.cwd }).catch((error: unknown) => this.fail(error));
  }

  private react(): void {
    const { turn, seat, delivery, countdowns, isAtRest } = this;
    const isOpen = turn.phase === 'open';
    if (isOpen && turn.isAnswered && (!this.presence || (isAtRest && !turn.hasDelegated))) {
      this.log({ kind: 'finished' });
      return;
    }
    countdowns.startup.update(turn.phase === 'starting');
    countdowns.tools.update(turn.phase === 'ready' && this.awaitsTools);
    countdowns.silence.update(isOpen && isAtRest);
    const isOnItsWay = delivery?.route === 'prompt' || isTaken(seat.folder, 'mail');
    countdowns.dropped.update(isAtRest && delivery?.again !== undefined && isOnItsWay);
    this.report();
  }

  private report(): void {
    const { turn, seat, presence } = this;
    if ((turn.phase === 'ready' && this.awaitsTools) || this.typedPrompts.isUndecided) return;
    const dialog = presence?.status === 'waiting' ? dialogOf(presence) : undefined;
    const news = JSON.stringify([turn, dialog]);
    if (news === this.reported) return;
    this.reported = news;
    switch (turn.phase) {
      case 'starting':
        return;
      case 'open':
        seat.working(turn.activity);
        break;
      case 'ready':
      case 'interrupted':
        seat.ready();
        break;
      case 'finished':
        seat.idle(turn.text);
        // It is reported once. A dialog that opens or closes later finds the agent ready.
        this.turn = { phase: 'ready' };
        break;
      case 'limited':
        // The hook can come so late that the silence before it was taken for an interruption, so the turn is reopened
        // first.
        seat.working();
        seat.limited(turn.reason);
        // The log records this report, because repeating it after a reload would pause the team again.
        this.log({ kind: 'limit-reported' });
        return;
      case 'failed':
        seat.failed(turn.error);
        return;
    }
    if (dialog) seat.waiting(dialog);
  }
}

const dialogOf = ({ waitingFor }: Presence): string =>
  waitingFor === 'permission prompt' ? 'the permission dialog in its terminal' : 'a dialog in its terminal';
