// What each provider's module is given, and what it gives back. Each is a bundle of its own, with its AI SDK package.
import type { AssistantContent, LanguageModel, ModelMessage, ProviderMetadata, TextPart, ToolCallPart } from 'ai';
import type { Demand } from '../demands';
import type { EndpointModel } from '../endpoint';

export interface Setup {
  /** The address and the key are always given to a package, or it would take them from the environment. */
  baseURL: string;
  key: string | undefined;
  fetch: typeof fetch;
  model: EndpointModel & { id: string };
  thinking: string | undefined;
  demands: ReadonlySet<Demand>;
  messages: SentMessage[];
}

/** Where a field is absent, the model's `outputTokens` and the messages are sent as they are. */
export interface Call {
  model: LanguageModel;
  providerOptions: ProviderMetadata;
  maxOutputTokens?: number;
  messages?: SentMessage[];
  /**
   * True for the Responses API, which gives no reason for a reply's normal end, and makes tools strict unless told not
   * to.
   */
  isResponses?: boolean;
}

export interface Provider {
  callOf(setup: Setup): Call;
}

/** For a package that cannot go without a key. */
export const NO_KEY = 'none';

/** What Google documents as the signature of a call that Gemini did not make. */
export const NO_SIGNATURE = 'skip_thought_signature_validator';

export const THINKING_BUDGETS: Partial<Record<string, number>> = {
  off: 0,
  minimal: 1024,
  low: 4096,
  medium: 10_000,
  high: 24_000,
};

export const effortOf = (level: string | undefined): string | undefined => (level === 'off' ? 'none' : level);

type ReasoningPart = Extract<AssistantContent[number], { type: 'reasoning' }>;

export interface SentReply {
  role: 'assistant';
  content: (ReasoningPart | TextPart | ToolCallPart)[];
  providerOptions?: ProviderMetadata;
}

export type SentMessage = SentReply | Exclude<ModelMessage, { role: 'assistant' }>;

export const mapReplies = (messages: SentMessage[], change: (reply: SentReply) => SentReply): SentMessage[] =>
  messages.map((message) => (message.role === 'assistant' ? change(message) : message));
