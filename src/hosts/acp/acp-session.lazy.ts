// The connection to one agent, from its start to its end.
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { client, ndJsonStream, type ClientConnection, type StopReason } from '@agentclientprotocol/sdk';
import type { AgentSeat, AgentSession, Program } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import type { Runtime } from '../agent/cli';
import { startProcess, type AgentProcess } from './agent-process';
import type { Dialect, Launch } from './dialect';
import { explain, isLimit, isLoggedOut } from './errors';
import { openSession, type OpenSession } from './handshake';
import { Turn } from './turn';
import { SessionUsage } from './usage';

const START_MS = 120_000;
/** An agent misses a cancellation that comes before it has begun the turn. */
const CANCEL_AGAIN_MS = 500;
const LAST_CANCEL_MS = 1000;
/** After its connection closes, a process gets this long to exit, because its exit explains more. */
const EXIT_MS = 2000;

const CUT_SHORT: Partial<Record<StopReason, string>> = {
  max_tokens: '[The turn was cut short by a limit on tokens.]',
  max_turn_requests: '[The turn was cut short by a limit on requests.]',
  refusal: '[The model refused to go on.]',
};

export class AcpSession implements AgentSession {
  /** A second prompt would cancel the first. */
  readonly steers = false;
  private readonly process: AgentProcess;
  private readonly connection: ClientConnection;
  private readonly opened: Promise<OpenSession>;
  /** Updates that arrive outside a turn are the replay of a loaded session, and are ignored. */
  private turn?: Turn;
  private turnEnded: Promise<void> = Promise.resolve();
  /** Absent until the first prompt. */
  private usage?: SessionUsage;
  /** True once a turn has ended in a way that leaves its prompt in the agent's history. */
  private hasKeptPrompt = false;
  private isOver = false;

  /** The agent starts in the background, so that a member can be stopped while its agent hangs. */
  constructor(
    private readonly seat: AgentSeat,
    program: Program,
    private readonly agent: { title: string; dialect: Dialect; launch: Launch; runtime: Runtime },
  ) {
    this.process = startProcess({ ...program, env: { ...program.env, ...seat.env } }, seat.cwd);
    this.connection = client({ name: 'muster' })
      .onNotification('session/update', ({ params }) => this.turn?.show(params.update))
      .onRequest('session/request_permission', async ({ params }) => ({
        outcome: (await this.turn?.answer(params)) ?? { outcome: 'cancelled' },
      }))
      .connect(ndJsonStream(Writable.toWeb(this.process.input), Readable.toWeb(this.process.output)));
    void this.process.ended.then((how) => this.fail(how));
    this.connection.signal.addEventListener('abort', () => {
      this.failAfter(EXIT_MS, `broke off the connection: ${explain(this.connection.signal.reason)}`);
    });

    const deadline = this.failAfter(
      START_MS,
      `did not open a session within ${START_MS / 1000} s. Check that its command line starts it in Agent Client Protocol mode.`,
    );
    this.opened = openSession(this.connection.agent, seat, agent).finally(() => clearTimeout(deadline));
    this.opened.then(
      () => seat.ready(),
      (error: unknown) => this.failWith('could not start', error),
    );
  }

  async deliver(text: string, signal: AbortSignal): Promise<void> {
    const { seat } = this;
    const { sessionId, hasRole, lostBecause, model } = await this.opened;
    const isFirst = !this.usage;
    const isLoaded = seat.notes.session === sessionId;
    // The session is remembered only now, because agents do not keep a session that has had no prompt.
    if (isFirst && !isLoaded) await seat.remember({ session: sessionId });
    await this.turnEnded;
    signal.throwIfAborted();

    this.usage ??= new SessionUsage(seat, this.agent.dialect, { model, isLoaded });
    seat.working();
    if (isFirst && lostBecause) seat.did('resume its earlier session', `${lostBecause} It starts a new one.`, true);
    // The role is sent again after each start, in case the agent has lost it in a compaction.
    this.turnEnded = this.prompt(
      sessionId,
      this.usage,
      !this.hasKeptPrompt && !hasRole ? `${seat.prompt}\n\n${text}` : text,
    );
  }

  async interrupt(): Promise<void> {
    if (!this.turn) return;
    this.turn.cancel();
    const { sessionId } = await this.opened;
    // If the connection is gone, so is the turn.
    const cancel = (): void =>
      void this.connection.agent.notify('session/cancel', { sessionId }).catch(() => undefined);
    cancel();
    const again = setInterval(cancel, CANCEL_AGAIN_MS);
    await this.turnEnded;
    clearInterval(again);
  }

  /** The turn is cancelled first: an agent that lingers after a signal would go on with it. */
  dispose(): void {
    this.isOver = true;
    void Promise.race([this.interrupt(), sleep(LAST_CANCEL_MS, undefined, { ref: false })]).then(() => {
      this.process.stop();
      this.connection.close();
    });
  }

  private async prompt(sessionId: string, usage: SessionUsage, text: string): Promise<void> {
    const turn = (this.turn = new Turn(this.seat, usage, this.agent.dialect));
    try {
      const answer = await this.connection.agent.request('session/prompt', {
        sessionId,
        prompt: [{ type: 'text', text }],
      });
      // The SDK delivers an answer before the updates that arrived just ahead of it, so those get a tick to come in.
      await new Promise(setImmediate);
      await usage.endTurn(answer);
      if (turn.isCancelled) return;
      const { stopReason } = answer;
      const failure = this.agent.dialect.failureIn?.(turn.lastChunk);
      if (failure !== undefined) throw new ExpectedError(failure);
      if (stopReason === 'cancelled') this.seat.interrupted();
      else this.seat.idle([turn.closingText, CUT_SHORT[stopReason]].filter(Boolean).join('\n\n'));
    } catch (error) {
      await usage.endTurn(undefined);
      if (turn.isCancelled) return;
      if (isLimit(error)) this.seat.limited(explain(error));
      else this.failWith('failed its turn', error);
    } finally {
      this.hasKeptPrompt ||= !(turn.isCancelled && this.agent.dialect.forgetsCancelledTurn);
      this.turn = undefined;
    }
  }

  private failWith(what: string, error: unknown): void {
    // If the connection has closed, the process's exit is reported instead, because it explains more.
    if (this.connection.signal.aborted) return;
    if (isLoggedOut(error)) this.fail(`is not logged in (${explain(error)}). To log in, ${this.agent.dialect.logIn}.`);
    else this.fail(`${what}: ${explain(error)}`);
  }

  private failAfter(ms: number, how: string): NodeJS.Timeout {
    return setTimeout(() => this.fail(how), ms).unref();
  }

  private fail(how: string): void {
    if (this.isOver) return;
    this.dispose();
    this.seat.failed(`${this.agent.title} ${how}`);
  }
}
