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

/** One piece of a reply. Its text and its calls are stored apart, so those pieces only say where they stood. */
export type ReplyPiece = (
  { type: 'reasoning'; text: string } | { type: 'text'; length: number } | { type: 'call'; id: string }
) & {
  /** What the provider attached to it, such as a signature. `same` stands for that of the piece before. */
  metadata?: Record<string, unknown> | 'same';
};

/** What a provider wants back with a reply, besides its text and its calls. */
export interface Thoughts {
  /** A digest of the prompt that the reply followed. */
  after: string;
  /** A digest of the server, its API and the model. No other is sent any of this. */
  source?: string;
  content?: ReplyPiece[];
  /** The field of a message that the reasoning came in, where that is not the usual one of its API. */
  field?: string;
  /** The reasoning, where there is no `content`, as in format 1. */
  parts: { text: string; signature?: string; redactedData?: string }[];
}

export interface PromptImage {
  name: string;
  /** Among its team's images. It ends in the format, as in `.png`. */
  file: string;
  /** In base64. It is loaded only as the request goes out, so a model always gets it. */
  data?: string;
}

/** A `results` message follows each `assistant` message that has calls, with one result per call. */
export type PromptMessage =
  | { role: 'user'; text: string; images?: PromptImage[] }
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
  /** Throws `ModelError`, at the start or while iterating. `onAlive` is for signs of life that bring no part. */
  stream(request: ModelRequest, signal: AbortSignal, onAlive?: () => void): AsyncIterable<ReplyPart>;
}

export interface Models {
  list(): Promise<ModelInfo[]>;
  /** Waits a little for a model that is not there yet, as after a restart. Throws `ModelError`. */
  open(ref: string, signal: AbortSignal): Promise<Model>;
}

/** A provider's failure, classified once, at the edge. */
export class ModelError extends ExpectedError {
  static override readonly className = 'ModelError';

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
