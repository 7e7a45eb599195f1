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
  /** The thinking levels that the model supports. */
  thinkingLevels: string[];
}

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: object;
}

/**
 * One piece of a reply. The reply's text and calls are stored separately, so their pieces only record their position.
 */
export type ReplyPiece = (
  { type: 'reasoning'; text: string } | { type: 'text'; length: number } | { type: 'call'; id: string }
) & {
  /** What the provider attached to the piece, such as a signature. `same` means the same as on the previous piece. */
  metadata?: Record<string, unknown> | 'same';
};

/** What a provider wants back with a reply, besides its text and its calls. */
export interface Thoughts {
  /** A digest of the prompt that the reply followed. */
  after: string;
  /** A digest of the server, its API and the model. These thoughts are never sent to any other. */
  source?: string;
  content?: ReplyPiece[];
  /** The field of a message that the reasoning came in, where that is not the usual one of its API. */
  field?: string;
  /** The reasoning, where there is no `content`, as in format 1. */
  parts: { text: string; signature?: string; redactedData?: string }[];
}

export interface PromptImage {
  name: string;
  /** The file's name in the team's image folder. Its extension gives the format, as in `.png`. */
  file: string;
  /** The image in base64. It is loaded just before the request is sent, so it is always set when a `Model` gets it. */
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
  /** The input tokens, including those that were read from the provider's cache or written to it. */
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The cost in US dollars, if the provider reports it. */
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
  /**
   * Throws `ModelError`, at the start or while iterating. `onAlive` is called when data arrives that yields no part.
   */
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
    /** The status of the HTTP response, if there was one. */
    readonly status?: number,
  ) {
    super(message);
  }
}
