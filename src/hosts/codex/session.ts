// Muster's side of a Codex pane: it stays connected to the app-server, and follows the thread that the interface shows.
import type { AgentSeat, AgentSession } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import { messageOf } from '../../team/model/refusal';
import { ChangeNotifier } from '../agent/change-notifier';
import { Connection, Disconnected } from './connection';
import { Conversation } from './conversation';
import { type Notice, Results, type Thread } from './protocol';
import { isUsersThread, newestThread, readThread, subscribe } from './threads';
import { ThreadUsage } from './usage';

/**
 * The interface does not report its opening dialogs. If it has opened no thread for this long, Muster assumes that it
 * is showing one.
 */
const DIALOG_AFTER_MS = 4000;
/**
 * A connection is usually lost because the pane has ended. Muster waits this long before reconnecting, so that the
 * pane's end is reported as the cause.
 */
const REJOIN_AFTER_MS = 5000;
const FOLLOW_MS = 10_000;

const NOT_LOGGED_IN = 'Codex is not logged in. Run "codex login" in a terminal, and then bring the member back.';

interface Joined {
  /** The thread that a new interface should resume. */
  resumable?: string;
}

export class CodexSession implements AgentSession {
  readonly steers = true;
  readonly #changes = new ChangeNotifier();
  readonly #usage: ThreadUsage;
  #connection: Connection | undefined;
  #conversation: Conversation | undefined;
  /** False until the conversation has reported how it stands. */
  #isReady = false;
  #isDisposed = false;
  #timer: NodeJS.Timeout | undefined;
  /** The member's thread, from this process or an earlier one. */
  #threadId: string | undefined;
  /** The thread that Muster has followed since this Codex process started, in this window or an earlier one. */
  #followed: string | undefined;
  #joining: Promise<Joined | undefined> | undefined;

  constructor(
    private readonly seat: AgentSeat,
    private readonly token: string,
  ) {
    this.#usage = new ThreadUsage(seat);
    this.#threadId = seat.notes.thread;
    this.#followed = seat.isRunning ? seat.notes.followed : undefined;
  }

  /** Returns `undefined` if the member cannot go on. */
  join(address: string): Promise<Joined | undefined> {
    return (this.#joining ??= this.#join(address));
  }

  async #join(address: string): Promise<Joined | undefined> {
    try {
      const connection = await this.#connect(address);
      const { account, requiresOpenaiAuth } = await connection.request('account/read', {}, Results.account);
      if (requiresOpenaiAuth && !account) throw new ExpectedError(NOT_LOGGED_IN);
      await this.seat.remember({ address });
      const shown = await newestThread(connection);
      if (shown) this.#adopt(connection, shown);
      else if (!this.#conversation) this.#after(DIALOG_AFTER_MS, () => this.#reportDialog());
      const known = this.#threadId === undefined ? undefined : await readThread(connection, this.#threadId);
      return { resumable: known?.id };
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  async deliver(text: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.#changes.until(() => this.#isReady, signal);
      signal.throwIfAborted();
      if (this.#isReady && (await this.#conversation?.offer(text, signal).catch(unlessDisconnected))) return;
      // The end of the turn that dropped the mail is reported first, because that may withdraw the delivery.
      await new Promise(setImmediate);
    }
  }

  /**
   * If the interface has just opened the thread, this waits until Muster follows it before the first turn may start.
   */
  async prepareTurn(threadId: string): Promise<void> {
    const isSettled = (): boolean => this.#isReady || this.#conversation?.id !== threadId;
    await this.#changes.until(isSettled, AbortSignal.timeout(FOLLOW_MS)).catch(() => undefined);
    if (this.#conversation?.id === threadId) await this.#conversation.prepareTurn();
  }

  async interrupt(): Promise<void> {
    await this.#conversation?.interrupt().catch(unlessDisconnected);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#disconnect();
  }

  async #connect(address: string): Promise<Connection> {
    const connection: Connection = await Connection.open(address, this.token, {
      notice: (notice) => this.#hear(connection, notice),
      closed: () => {
        this.#disconnect();
        this.#after(REJOIN_AFTER_MS, () => void this.#join(address));
      },
    });
    this.#disconnect();
    if (this.#isDisposed) connection.close();
    else this.#connection = connection;
    await connection.introduce();
    return connection;
  }

  #disconnect(): void {
    this.#follow(undefined);
    this.#connection?.close();
    this.#connection = undefined;
  }

  #follow(conversation: Conversation | undefined): void {
    clearTimeout(this.#timer);
    this.#conversation?.leave();
    this.#conversation = conversation;
    this.#isReady = false;
  }

  #hear(connection: Connection, notice: Notice): void {
    this.#conversation?.hear(notice);
    this.#usage.hear(notice, this.#conversation?.id);
    if (notice.method === 'thread/started') {
      // The first thread, or the user's `/new`.
      if (isUsersThread(notice.params.thread)) this.#adopt(connection, notice.params.thread);
    } else if (!this.#conversation && notice.params.threadId === this.#threadId) {
      // A resumed thread announces itself only by a change of status.
      readThread(connection, notice.params.threadId)
        .then((thread) => thread && this.#adopt(connection, thread))
        .catch((error: unknown) => this.#fail(error));
    }
  }

  #adopt(connection: Connection, thread: Thread): void {
    if (connection !== this.#connection || this.#conversation?.id === thread.id) return;
    const conversation = new Conversation(thread.id, connection, this.seat);
    this.#follow(conversation);
    this.#threadId = thread.id;
    const isRejoined = thread.id === this.#followed;
    const open = async (): Promise<void> => {
      const { status, model } = await subscribe(connection, this.seat, thread, !isRejoined);
      this.#usage.model = model;
      this.#followed = thread.id;
      await this.seat.remember({ thread: thread.id, followed: thread.id });
      await conversation.catchUp(status, isRejoined);
      if (this.#conversation !== conversation) return;
      this.#isReady = true;
      this.#changes.notify();
    };
    open().catch((error: unknown) => this.#fail(error));
  }

  #reportDialog(): void {
    this.seat.waiting('a dialog in its terminal, such as whether to trust the folder');
  }

  #after(ms: number, action: () => void): void {
    clearTimeout(this.#timer);
    if (!this.#isDisposed) this.#timer = setTimeout(action, ms);
  }

  #fail(error: unknown): void {
    if (!this.#isDisposed && !(error instanceof Disconnected)) this.seat.failed(messageOf(error));
  }
}

function unlessDisconnected(error: unknown): false {
  if (error instanceof Disconnected) return false;
  throw error;
}
