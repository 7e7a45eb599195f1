// What a journal stores of a provider's failures, and of how the team got past them.
import * as z from 'zod';
import { event } from './event-schema';

const text = z.string();

/** A member's wait for the next try at a request. */
const retry = z.object({
  model: text,
  /** What the member shows as waiting for. */
  waitingFor: text,
  /** A sentence without its full stop, with the provider's status and words. */
  problem: text,
  /** The status and the words alone, for a narrow view. */
  words: text.optional(),
  at: z.number(),
});

/** A member is on one of `muster.fallbackModels`, in the place of its `own` model. */
export const fallback = z.object({
  own: text,
  /** When it tries its own model again. */
  returnAt: z.number(),
  /** The provider named that time. */
  isReset: z.boolean(),
});

export const providerEvents = [
  event('retry-awaited', { member: text, retry }),
  event('retry-requested', {}),
  /** A sentence for the timeline and the report. */
  event('provider-noted', { text }),
  /** New members get `model` for as long as `muster.defaultModel` is `setting`. */
  event('default-model-replaced', { setting: text, model: text }),
] as const;

export type Fallback = z.infer<typeof fallback>;
export type Retry = z.infer<typeof retry>;
