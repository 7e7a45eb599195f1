import { unlessAborted } from '../../engine/bounded-waits';
import type { Environment } from '../../engine/ports/environment';
import {
  ModelError,
  type Model,
  type ModelRequest,
  type ReplyPart,
  type Thoughts,
  type Usage,
} from '../../models/port';

/** Far more than any model is allowed to write at once. */
const MAX_REPLY_CHARS = 2_000_000;

/**
 * A call's input is stored and sent back as JSON. Serialising it uses a stack frame for each level, so the depth is
 * limited.
 */
const MAX_INPUT_DEPTH = 64;

const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1)));

/** An input that is nested too deeply is replaced with text, like one that is not JSON, so the call is refused. */
const storable = (part: ReplyPart): ReplyPart =>
  part.kind === 'call' && isDeeper(part.input, MAX_INPUT_DEPTH) ? { ...part, input: '[nested too deeply]' } : part;

export interface Reply {
  text: string;
  calls: { name: string; input: unknown }[];
  thoughts?: Thoughts;
  /** As the provider reported it. */
  usage?: Usage;
  /** True if the reply ended at its length limit. */
  isCut?: boolean;
}

/** A reply as it streams in. After a failure it holds what had arrived. */
export class ReplyStream implements Reply {
  text = '';
  calls: Reply['calls'] = [];
  thoughts?: Thoughts;
  usage?: Usage;
  isCut = false;
  hasBegun = false;
  private length = 0;
  private watch?: AbortController;

  constructor(
    private readonly env: Pick<Environment, 'settings' | 'sleep'>,
    private readonly onText: (text: string) => void,
  ) {}

  /** It ends when `signal` aborts or the stream stalls, even if the provider's stream never does. */
  async read(model: Model, request: ModelRequest, signal: AbortSignal): Promise<void> {
    const over = new AbortController();
    const ended = AbortSignal.any([signal, over.signal]);
    const onStall = (error: ModelError): void => over.abort(error);
    let isReading = true;
    const onAlive = (): void => {
      if (isReading) this.watchForStall(onStall);
    };
    const readAll = async (): Promise<void> => {
      onAlive();
      for await (const part of model.stream(request, ended, onAlive)) {
        ended.throwIfAborted();
        onAlive();
        this.add(storable(part));
      }
    };
    signal.throwIfAborted();
    try {
      await unlessAborted(readAll(), ended);
    } catch (error) {
      over.abort(error);
      throw over.signal.reason;
    } finally {
      isReading = false;
      this.watch?.abort();
    }
  }

  private watchForStall(onStall: (error: ModelError) => void): void {
    const { stallTimeoutMs } = this.env.settings();
    this.watch?.abort();
    this.watch = new AbortController();
    this.env.sleep(stallTimeoutMs, this.watch.signal).then(
      () => onStall(new ModelError('stalled', `it sent nothing for ${stallTimeoutMs / 1000} s`)),
      () => undefined,
    );
  }

  private add(part: ReplyPart): void {
    this.hasBegun = true;
    this.length += part.kind === 'text' ? part.text.length : JSON.stringify(part).length;
    if (this.length > MAX_REPLY_CHARS) throw new ModelError('stalled', 'its reply grew too long without ending');
    if (part.kind === 'call') this.calls.push({ name: part.name, input: part.input ?? {} });
    if (part.kind === 'thoughts') this.thoughts = part.thoughts;
    if (part.kind === 'usage') this.usage = part.usage;
    if (part.kind === 'cut') this.isCut = true;
    if (part.kind !== 'text') return;
    this.text += part.text;
    this.onText(part.text);
  }
}
