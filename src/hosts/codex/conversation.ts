// Follows one thread on one connection. It reports the thread's turns to the seat, and sends mail as the thread's
// input.
import { randomUUID } from 'node:crypto';
import type { AgentSeat } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import { ChangeNotifier } from '../agent/change-notifier';
import { type Connection, Disconnected } from './connection';
import { type Item, type Notice, Results, type Status, type Turn } from './protocol';
import { isRestricted, rightsOf } from './rights';
import { closingText, failureOf, hasFailed, limitOf, titleOf } from './steps';
import { typedPromptOf } from './typed-prompts';

const DIALOGS: Record<string, string> = {
  waitingOnApproval: 'an approval in its terminal',
  waitingOnUserInput: 'an answer in its terminal',
};

export class Conversation {
  readonly #changes = new ChangeNotifier();
  /** The open dialogs by thread, since a subagent's dialog holds up the member too. */
  readonly #dialogs = new Map<string, string>();
  #running: string | undefined;
  #ended: Turn | undefined;
  /** The id of the last input that Codex has put in the thread's history. */
  #taken: string | undefined;
  /** Resolves with the id of the turn that the last input went to, which may not have started yet. */
  #sent: Promise<string | undefined> = Promise.resolve(undefined);
  #isLeft = false;

  constructor(
    readonly id: string,
    private readonly connection: Connection,
    private readonly seat: AgentSeat,
  ) {}

  /** Reports the thread's current state. If `runBefore` is true, that includes the end of its last turn. */
  async catchUp(status: Status, runBefore: boolean): Promise<void> {
    const { seat, id: threadId } = this;
    const { data } = await this.connection.request('thread/turns/list', { threadId, limit: 1 }, Results.turns);
    const [last] = data;
    if (this.#isLeft || this.#running !== undefined || this.#ended) return;
    if (last && runBefore && last.id !== seat.notes.typedIn)
      for (const item of last.items) this.#notePrompt(item, last.id);
    if (last?.status === 'inProgress' && status.type === 'active') {
      this.#running = last.id;
      this.#noteStatus(threadId, status);
      this.#showWork();
    } else if (last && runBefore && last.id !== seat.notes.settled) {
      this.#end(last);
    } else {
      if (last) this.#settle(last);
      seat.ready();
    }
  }

  hear(notice: Notice): void {
    if (notice.method === 'thread/started') return;
    if (notice.method === 'thread/status/changed') {
      if (this.#noteStatus(notice.params.threadId, notice.params.status)) this.#showWork();
      return;
    }
    if (notice.params.threadId !== this.id) return;
    switch (notice.method) {
      case 'turn/started':
        // The turn is reported with its first item, so that the user's prompt is reported before the turn that it
        // starts.
        this.#running = notice.params.turn.id;
        break;
      case 'turn/completed':
        this.#end(notice.params.turn);
        break;
      case 'item/started':
        this.#notePrompt(notice.params.item, this.#running);
        this.#showWork(titleOf(notice.params.item));
        break;
      case 'item/completed':
        this.#finish(notice.params.item);
        break;
      case 'item/agentMessage/delta':
        this.seat.said(notice.params.delta);
        break;
      case 'thread/settings/updated':
      case 'thread/tokenUsage/updated':
        break;
      case 'error': {
        const { error, willRetry } = notice.params;
        if (willRetry) this.#showWork(`retrying: ${error.additionalDetails ?? error.message}`);
      }
    }
    this.#changes.notify();
  }

  /**
   * Returns true once the text is in the history. Input for a running turn waits for the next model request, and Codex
   * drops it if the turn is cut off before that. In that case, or if the turn accepts no input, this returns false when
   * the turn ends.
   */
  async offer(text: string, signal: AbortSignal): Promise<boolean> {
    const clientUserMessageId = randomUUID();
    const before = this.#running;
    // In a running turn, `turn/start` adds the input to that turn. Unlike `turn/steer`, it also works if the turn has
    // just ended.
    const started = this.connection.request(
      'turn/start',
      { threadId: this.id, clientUserMessageId, input: [{ type: 'text', text }], ...this.#restriction() },
      Results.turn,
    );
    this.#sent = started.then(({ turn }) => turn.id).catch(() => undefined);
    const turn = await started.then(
      (answer) => answer.turn,
      (error: unknown) => this.#sitOut(before, error, signal),
    );
    if (!turn) return false;
    const isTaken = (): boolean => this.#taken === clientUserMessageId;
    await this.#until(() => isTaken() || this.#ended?.id === turn.id, signal);
    if (isTaken()) return true;
    if (turn.id === before || this.#ended?.status === 'interrupted') return false;
    throw new ExpectedError(
      'Codex ended its turn without reading the messages that were sent to it. Check whether one of its hooks blocks prompts.',
    );
  }

  /** Prepares the folder and adds the briefing, before a turn that the interface is about to start. */
  async prepareTurn(): Promise<void> {
    const text = this.#running === undefined ? await this.seat.prepareTurn() : undefined;
    if (text === undefined) return;
    const items = [{ type: 'message', role: 'user', content: [{ type: 'input_text', text }] }];
    // If Codex refuses the briefing, the user's turn goes ahead without it.
    await this.connection
      .request('thread/inject_items', { threadId: this.id, items }, Results.nothing)
      .catch(() => null);
  }

  async interrupt(): Promise<void> {
    const asked = await this.#sent;
    await this.#until(() => asked === undefined || this.#running !== undefined || this.#ended?.id === asked);
    const turnId = this.#running;
    if (turnId === undefined) return;
    // It is refused only if the turn has ended by itself.
    await this.connection.request('turn/interrupt', { threadId: this.id, turnId }, Results.nothing).catch(() => null);
    await this.#until(() => this.#running !== turnId);
  }

  /** Whatever waits on this conversation rejects with `Disconnected`. */
  leave(): void {
    this.#isLeft = true;
    this.#changes.notify();
  }

  /**
   * Waits for the end of a turn that refused input, as a review or a compaction does. If no turn was running, the
   * refusal is thrown.
   */
  async #sitOut(earlier: string | undefined, refusal: unknown, signal: AbortSignal): Promise<undefined> {
    const busy = this.#running ?? earlier;
    if (busy === undefined) throw refusal;
    await this.#until(() => this.#running !== busy, signal);
  }

  #restriction(): object {
    const { profile, approvalPolicy } = rightsOf(this.seat);
    return isRestricted(this.seat) ? { permissions: profile, approvalPolicy } : {};
  }

  async #until(holds: () => boolean, signal?: AbortSignal): Promise<void> {
    await this.#changes.until(() => {
      if (holds()) return true;
      if (this.#isLeft) throw new Disconnected();
      return false;
    }, signal);
  }

  /** Returns true if a dialog has opened or closed. */
  #noteStatus(threadId: string, { activeFlags }: Status): boolean {
    const dialog = activeFlags.map((flag) => DIALOGS[flag]).find(Boolean);
    if (dialog === undefined) return this.#dialogs.delete(threadId);
    this.#dialogs.set(threadId, dialog);
    return true;
  }

  #showWork(activity?: string): void {
    if (this.#running === undefined) return;
    const [dialog] = this.#dialogs.values();
    this.seat.working(activity);
    if (dialog !== undefined) this.seat.waiting(dialog);
  }

  #notePrompt(item: Item, turn = ''): void {
    const prompt = typedPromptOf(item);
    if (!prompt) return;
    this.seat.prompted(prompt);
    this.seat.remember({ typedIn: turn }).catch(() => undefined);
  }

  #finish(item: Item): void {
    if (item.clientId) this.#taken = item.clientId;
    const title = titleOf(item);
    if (title === undefined) return;
    this.seat.did(title, item.aggregatedOutput ?? '', hasFailed(item));
    this.#showWork();
  }

  #end(turn: Turn): void {
    if (this.#ended?.id === turn.id) return;
    this.#ended = turn;
    this.#running = undefined;
    this.#sent = this.#sent.then((asked) => (asked === turn.id ? undefined : asked));
    this.#settle(turn);
    const limit = turn.status === 'failed' ? limitOf(turn) : undefined;
    if (limit !== undefined) this.seat.limited(limit);
    else if (turn.status === 'failed') this.seat.failed(failureOf(turn));
    else if (turn.status === 'completed') this.seat.idle(closingText(turn));
    else this.seat.interrupted();
  }

  /**
   * Remembers that a turn's ending was reported. After a reload, reporting a completed turn again is harmless, but any
   * other ending would be applied to the next turn.
   */
  #settle({ id, status }: Turn): void {
    if (status !== 'completed') this.seat.remember({ settled: id }).catch(() => undefined);
  }
}
