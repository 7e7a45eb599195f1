import type { LanguageModelUsage } from 'ai';
import * as z from 'zod';
import type { Usage } from '../port';

/**
 * OpenRouter reports what a request cost. If the user has given it a provider's key, most of the cost is billed by that
 * provider, and is added here.
 */
const billed = z
  .object({
    cost: z.number().nonnegative(),
    is_byok: z.boolean().catch(false),
    cost_details: z.object({ upstream_inference_cost: z.number() }).catch({ upstream_inference_cost: 0 }),
  })
  .transform(({ cost, is_byok, cost_details }) => cost + (is_byok ? cost_details.upstream_inference_cost : 0));

/** Some servers count a reply's thinking only in the total. */
const counted = z.object({ total_tokens: z.number() }).catch({ total_tokens: 0 });

/** Returns `undefined` if the server has reported none. */
export function usageOf(usage: LanguageModelUsage): Usage | undefined {
  const { inputTokens: input, outputTokens: output, inputTokenDetails, raw } = usage;
  if (!input || output === undefined) return undefined;
  const { cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } = inputTokenDetails;
  const withThinking = Math.max(output, counted.parse(raw).total_tokens - input);
  return { input, output: withThinking, cacheRead, cacheWrite, cost: billed.safeParse(raw).data };
}
