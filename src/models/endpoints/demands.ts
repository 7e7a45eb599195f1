// Requirements that a server reveals only by refusing a request. They cannot be known beforehand, because a gateway's
// address does not say whose model is behind it.
import type { ModelError } from '../port';

export type Demand =
  /** OpenAI's newer models take tools together with reasoning only on the Responses API. */
  | 'responses'
  /** DeepSeek and Kimi want reasoning with every earlier reply, even with one that had none. */
  | 'reasoning'
  /** Gemini wants a signature with every call, even with one that another model made. */
  | 'signatures'
  /** The model cannot write as much as Muster allows where `outputTokens` is not set. */
  | 'short-replies';

const WORDINGS: [Demand, RegExp][] = [
  ['responses', /\bv1\/responses\b|\buse the responses api\b/i],
  ['reasoning', /thinking mode must be passed back|reasoning_content.? is missing|missing .?reasoning_content/i],
  ['signatures', /missing a .?thought_signature/i],
  ['short-replies', /\bmax_tokens\b/],
];

export function demandIn({ kind, status = 0, message }: ModelError): Demand | undefined {
  if (kind === 'overflow' || ![400, 404, 422].includes(status)) return undefined;
  return WORDINGS.find(([, wording]) => wording.test(message))?.[0];
}
