// The driver's end of the link: tells the seat what pi reports, and answers with orders.
import { randomUUID } from 'node:crypto';
import type { AgentSeat, AgentSession } from '../../engine/ports/agent';
import { ChangeNotifier } from '../agent/change-notifier';
import { Report, type Admission, type Answer, type Ending, type Order, type Typed } from './messages';

const noOrder = (): Order => ({ kind: 'none', id: randomUUID() });

export class PiSession implements AgentSession {
  readonly steers = true;
  private order = noOrder();
  private last?: Report;
  /** The prompts that the seat has been told about, by id. A prompt's admission is set once pi may go on with it. */
  private readonly prompts = new Map<string, Admission | undefined>();
  private readonly changes = new ChangeNotifier();
  private readonly life = new AbortController();

  constructor(private readonly seat: AgentSeat) {}

  async answer(body: unknown, hungUp: AbortSignal): Promise<Answer> {
    const report = Report.parse(body);
    if (report.at > (this.last?.at ?? -1)) await this.take(report);
    const admitted = (): Admission[] => (report.typed ?? []).flatMap(({ id }) => this.prompts.get(id) ?? []);
    // A caller that has hung up, or whose seat is gone, is no fault.
    await this.until(() => this.order.id !== report.heard || admitted().length > 0, hungUp).catch(() => undefined);
    return { ...this.order, admitted: admitted() };
  }

  async deliver(text: string, signal: AbortSignal): Promise<void> {
    const id = randomUUID();
    await this.give({ kind: 'mail', id, text }, (report) => report.took === id, signal);
  }

  async interrupt(): Promise<void> {
    const id = randomUUID();
    await this.give({ kind: 'interrupt', id }, (report) => report.heard === id && !report.inTurn, this.life.signal);
  }

  dispose(): void {
    this.order = noOrder();
    this.life.abort();
  }

  private async give(order: Order, isDone: (report: Report) => boolean, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.setOrder(order);
    try {
      await this.until(() => this.last !== undefined && isDone(this.last), signal);
    } finally {
      if (this.order === order) this.setOrder(noOrder());
    }
  }

  private setOrder(order: Order): void {
    this.order = order;
    this.changes.notify();
  }

  private until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    return this.changes.until(holds, AbortSignal.any([signal, this.life.signal]));
  }

  private async take(report: Report): Promise<void> {
    const { seat, last } = this;
    const { session, dialog, inTurn, activity } = report;
    const ending = this.newEnding(report);
    this.last = report;
    this.changes.notify();

    // A running turn and its prompt are newer than the ending, so in that case the prompts are admitted after the
    // ending is reported.
    if (!inTurn) this.admit(report.typed);
    if (ending?.kind === 'idle') seat.idle(ending.text);
    else if (ending?.kind === 'limited') seat.limited(ending.text);
    else if (ending?.kind === 'failed') seat.failed(ending.text);
    // When the user leaves a session, its turn ends, and the extension is unloaded before it can report that.
    else if (ending ?? (last?.inTurn && !inTurn)) seat.interrupted();
    // The seat is about to withdraw its mail, which must not start another turn meanwhile.
    const isWithdrawn = ending?.kind === 'interrupted' || ending?.kind === 'failed';
    if (isWithdrawn && this.order.kind === 'mail') this.setOrder(noOrder());

    if (inTurn) this.admit(report.typed);
    if (inTurn) seat.working(activity);
    else if (session !== undefined) seat.ready();
    if (dialog !== undefined) seat.waiting(dialog);

    // The ending is remembered, because after a reload an old interruption or limit would otherwise end the member's
    // next turn.
    if (ending?.kind === 'interrupted' || ending?.kind === 'limited') await seat.remember({ settled: ending.id });
    // The user can move to another session, with /new or /resume.
    if (session !== undefined && session !== (last?.session ?? seat.notes.session)) await seat.remember({ session });
  }

  private admit(typed: Typed[] = []): void {
    const { seat, prompts } = this;
    for (const id of prompts.keys()) if (!typed.some((one) => one.id === id)) prompts.delete(id);
    for (const { id, text, isHeld } of typed.filter((one) => !prompts.has(one.id))) {
      seat.prompted({ id, text });
      prompts.set(id, isHeld ? undefined : { id });
      if (!isHeld) continue;
      void seat.prepareTurn().then((briefing) => {
        prompts.set(id, { id, briefing });
        this.changes.notify();
      });
    }
  }

  private newEnding({ ending, inTurn }: Report): Ending | undefined {
    if (this.last) return ending?.id === this.last.ending?.id ? undefined : ending;
    // Just after a reload, a turn under way is newer than the ending.
    return inTurn || ending?.id === this.seat.notes.settled ? undefined : ending;
  }
}
