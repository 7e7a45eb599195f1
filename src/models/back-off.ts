export interface Wait {
  /** The text that follows "waiting for" in a member's status. */
  waitingFor: string;
  /** The failure that caused the wait. `problem` is a whole sentence, and `words` is only the provider's text. */
  problem: string;
  words: string;
  until: number;
  over: Promise<void>;
  /** Ends the wait now, for everyone who is waiting. */
  skip(): void;
}

export type WaitCause = Pick<Wait, 'waitingFor' | 'problem' | 'words'>;

export interface Clock {
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export function startWait(
  clock: Clock,
  { waitingFor, problem, words }: WaitCause,
  ms: number,
  signal: AbortSignal,
): Wait {
  const skipped = new AbortController();
  const over = clock.sleep(ms, AbortSignal.any([signal, skipped.signal])).catch(() => undefined);
  return { waitingFor, problem, words, until: clock.now() + ms, over, skip: () => skipped.abort() };
}

/** One provider's back-off. While it is on, nobody sends that provider a request. */
export class BackOff {
  /** The number of waits in a row that ran to their end, with no success in between. */
  private waits = 0;
  /** Goes up with every wait, so that requests which fail together start only one. */
  private round = 0;
  private current?: Wait;

  constructor(
    private readonly clock: Clock,
    private readonly closed: AbortSignal,
  ) {}

  get wait(): Wait | undefined {
    return this.current;
  }

  /** Read this when a request is sent, and pass it to the methods below. */
  get ticket(): number {
    return this.round;
  }

  succeeded(ticket: number): void {
    if (ticket === this.round) this.waits = 0;
  }

  /** Whether the consecutive waits, including the one that `failed` would start, add up to more than `ms`. */
  wouldOutlast(ticket: number, scheduleMs: number[], ms: number): boolean {
    return ticket === this.round && scheduleMs.slice(0, this.waits + 1).reduce((sum, one) => sum + one) > ms;
  }

  /**
   * Starts the next wait of `scheduleMs`. Returns false if there is none left, and then starts from the first again.
   */
  failed(ticket: number, cause: WaitCause, scheduleMs: number[]): boolean {
    if (ticket !== this.round) return true;
    this.round++;
    const ms = scheduleMs[this.waits];
    if (ms === undefined) {
      this.waits = 0;
      return false;
    }
    const started = startWait(this.clock, cause, ms, this.closed);
    const end = (isSatOut: boolean): void => {
      if (this.current !== wait) return;
      this.current = undefined;
      if (isSatOut) this.waits++;
      else started.skip();
    };
    const wait: Wait = { ...started, over: started.over.then(() => end(true)), skip: () => end(false) };
    this.current = wait;
    return true;
  }
}
