/** Calls `onEnd` once a condition has held for `ms` without a break. */
export class Countdown {
  private timer?: NodeJS.Timeout;

  /**
   * `lookAgain` must call `update`. If this process has stalled, timers fire before the events that arrived meanwhile,
   * so the condition is checked again.
   */
  constructor(
    private readonly ms: number,
    private readonly lookAgain: () => void,
    private readonly onEnd: () => void,
  ) {}

  update(holds: boolean): void {
    if (holds) this.timer ??= setTimeout(() => this.end(), this.ms);
    else {
      clearTimeout(this.timer);
      this.timer = undefined;
    }
  }

  private end(): void {
    const { timer } = this;
    this.lookAgain();
    if (this.timer === timer) this.onEnd();
  }
}
