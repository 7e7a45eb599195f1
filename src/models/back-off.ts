export interface Wait {
  reason: string;
  over: Promise<void>;
}

/** One provider's back-off. While it is on, nobody sends that provider a request. */
export class BackOff {
  /** Waits in a row, with no success in between. */
  private waits = 0;
  /** Goes up with every wait, so that requests which fail together start only one. */
  private round = 0;
  private current?: Wait;

  constructor(private readonly sleep: (ms: number) => Promise<void>) {}

  get wait(): Wait | undefined {
    return this.current;
  }

  /** To take when a request goes out, and to give to `failed` or `succeeded`. */
  get ticket(): number {
    return this.round;
  }

  succeeded(ticket: number): void {
    if (ticket === this.round) this.waits = 0;
  }

  /** Starts the next wait of `scheduleMs`. Gives false if there is none left, and then starts from the first again. */
  failed(ticket: number, reason: string, scheduleMs: number[]): boolean {
    if (ticket !== this.round) return true;
    this.round++;
    const ms = scheduleMs[this.waits++];
    if (ms === undefined) {
      this.waits = 0;
      return false;
    }
    const end = (): void => (this.current = undefined);
    this.current = { reason, over: this.sleep(ms).then(end, end) };
    return true;
  }
}
