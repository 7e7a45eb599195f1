export interface Wait {
  /** What a member shows as waiting for. */
  waitingFor: string;
  /** The failure that it follows, as a sentence and in the provider's words alone. */
  problem: string;
  words: string;
  until: number;
  over: Promise<void>;
  /** Ends it now, for everyone who waits. */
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
  /** Waits in a row that were sat out, with no success in between. */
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

  /** To take when a request goes out, and to give to the methods below. */
  get ticket(): number {
    return this.round;
  }

  succeeded(ticket: number): void {
    if (ticket === this.round) this.waits = 0;
  }

  /** Whether the wait that `failed` would start brings those in a row to more than `ms`. */
  wouldOutlast(ticket: number, scheduleMs: number[], ms: number): boolean {
    return ticket === this.round && scheduleMs.slice(0, this.waits + 1).reduce((sum, one) => sum + one) > ms;
  }

  /** Starts the next wait of `scheduleMs`. Gives false if there is none left, and then starts from the first again. */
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
