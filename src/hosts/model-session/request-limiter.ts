// The request limits that all model sessions of one team share: concurrency, back-offs and request sizes.
import PQueue from 'p-queue';
import type { Environment } from '../../engine/ports/environment';
import { BackOff } from '../../models/back-off';
import type { ModelInfo } from '../../models/port';
import { BYTES_PER_TOKEN } from '../../models/usage';

/** When a provider refuses a request as too long, the limit becomes this share of that request's size. */
const SHRINK_TO = 0.8;

export class RequestLimiter {
  private readonly slots = new PQueue();
  private readonly backOffs = new Map<string, BackOff>();
  private readonly trueRooms = new Map<string, number>();

  constructor(
    private readonly env: Pick<Environment, 'settings' | 'now' | 'sleep'>,
    private readonly closed: AbortSignal,
  ) {}

  /** Waits until fewer than `muster.maxRunning` requests are in flight. */
  inSlot<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
    this.slots.concurrency = this.env.settings().maxRunning;
    return this.slots.add(request, { signal });
  }

  /** `ref` is `provider/id`. */
  backOffFor(ref: string): BackOff {
    const { env, closed } = this;
    const provider = ref.slice(0, ref.indexOf('/'));
    const backOff = this.backOffs.get(provider) ?? new BackOff(env, closed);
    this.backOffs.set(provider, backOff);
    return backOff;
  }

  /** The bytes that a request to the model may hold. */
  roomOf({ ref, maxInputTokens }: ModelInfo): number {
    return this.trueRooms.get(ref) ?? maxInputTokens * BYTES_PER_TOKEN;
  }

  shrink(info: ModelInfo, refusedBytes: number): void {
    this.trueRooms.set(info.ref, Math.min(this.roomOf(info), Math.floor(refusedBytes * SHRINK_TO)));
  }

  /** Restores the listed size, so that a provider's temporary fault does not leave its model unusable. */
  forgetRoom({ ref }: ModelInfo): void {
    this.trueRooms.delete(ref);
  }
}
