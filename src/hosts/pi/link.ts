// The extension's end of the request that it keeps open at the gateway.
import { EventEmitter, once } from 'node:events';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { callHook } from '../agent/hook-call';
import { Answer, HOOK, type Admission, type Briefing, type Order, type Report, type State } from './messages';

const RETRY_MS = 500;

/** Emits `order` and `admitted`, and `lost` while the gateway cannot be reached. */
export class Link extends EventEmitter<{ order: [Order]; admitted: [Admission]; lost: [] }> {
  state: State = { inTurn: false };
  private isClosed = false;
  private open?: AbortController;

  constructor(private readonly gateway: Briefing['gateway']) {
    super();
  }

  report(change: Partial<State>): void {
    if (this.isClosed) return;
    this.state = { ...this.state, ...change };
    this.open?.abort();
    this.open = new AbortController();
    void this.listen(this.open.signal);
  }

  close(): void {
    this.isClosed = true;
    this.open?.abort();
  }

  /** Waits until the gateway answers, as after a window reload. Clearing `heard` makes the gateway answer at once. */
  async reachable(signal?: AbortSignal): Promise<void> {
    this.report({ heard: undefined });
    await once(this, 'order', { signal });
  }

  private async listen(signal: AbortSignal): Promise<void> {
    for (;;) {
      const order = await this.exchange(signal).catch(() => undefined);
      if (signal.aborted) return;
      if (order) {
        this.state.heard = order.id;
        this.state.typed = this.state.typed?.filter(({ id }) => !order.admitted.some((one) => one.id === id));
        for (const admission of order.admitted) this.emit('admitted', admission);
        this.emit('order', order);
      } else {
        this.state.heard = undefined;
        this.emit('lost');
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
  }

  private async exchange(signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const report: Report = { ...this.state, at: performance.now() };
    return Answer.parse(await json(await callHook(this.gateway, HOOK, report, signal)));
  }
}
