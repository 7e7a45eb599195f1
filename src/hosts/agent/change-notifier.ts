import { EventEmitter, once } from 'node:events';

/** Lets its owner wait for a condition on its own state. The owner calls `notify` whenever that has changed. */
export class ChangeNotifier {
  private readonly events = new EventEmitter().setMaxListeners(0);

  notify(): void {
    this.events.emit('change');
  }

  /** Rejects if `signal` aborts first, or if `holds` throws. */
  async until(holds: () => boolean, signal?: AbortSignal): Promise<void> {
    while (!holds()) await once(this.events, 'change', { signal });
  }
}
