// What Muster needs of a language model, whoever provides it.
import { ExpectedError } from '../expected-error';

export interface ModelInfo {
  /** `provider/id`: how a model is named and stored everywhere. */
  ref: string;
  provider: string;
  id: string;
  name: string;
  family: string;
  maxInputTokens: number;
  /** Those that can be applied to it. */
  thinkingLevels: string[];
}

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: object;
}

/** A reply's thinking, which its provider wants back. `after` is a digest of the prompt that it followed. */
export interface Thoughts {
  after: string;
  /** The field of a message that it came in, where that is not the usual one of its API. */
  field?: string;
  parts: { text: string; signature?: string; redactedData?: string }[];
}

/** A `results` message follows each `assistant` message that has calls, with one result per call. */
export type PromptMessage =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls: { id: string; name: string; input: unknown }[]; thoughts?: Thoughts }
  | { role: 'results'; results: { call: string; output: string }[] };

export interface ModelRequest {
  messages: PromptMessage[];
  tools: ToolSpec[];
  thinking?: string;
}

export interface Usage {
  /** With those that were read from the provider's cache or written to it. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** In US dollars, where the provider says. */
  cost?: number;
}

export type ReplyPart =
  | { kind: 'text'; text: string }
  | { kind: 'call'; name: string; input: unknown }
  | { kind: 'usage'; usage: Usage }
  | { kind: 'thoughts'; thoughts: Thoughts }
  /** The reply ended at its length limit. */
  | { kind: 'cut' }
  /** Anything else. It shows only that the stream is alive. */
  | { kind: 'other' };

export interface Model {
  info: ModelInfo;
  /** Throws `ModelError`, at the start or while iterating. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ReplyPart>;
}

export interface Models {
  list(): Promise<ModelInfo[]>;
  /** Waits a little for a model that is not there yet, as after a restart. Throws `ModelError`. */
  open(ref: string, signal: AbortSignal): Promise<Model>;
}

/** A provider's failure, classified once, at the edge. */
export class ModelError extends ExpectedError {
  constructor(
    readonly kind:
      'missing' | 'consent' | 'quota' | 'refused' | 'rate-limit' | 'unreachable' | 'overflow' | 'stalled' | 'other',
    message: string,
    /** How long the provider has asked not to be called. */
    readonly retryAfterMs = 0,
    /** Of the HTTP response, where there was one. */
    readonly status?: number,
  ) {
    super(message);
  }
}
