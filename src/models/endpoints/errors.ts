// An endpoint's failure, in the kinds of the model port.
import * as z from 'zod';
import { kindOfFailure } from '../failures';
import { ModelError } from '../port';

/** The AI SDK's errors, and those that arrive inside a stream as plain objects. */
const failure = z.object({
  message: z.string().catch(''),
  statusCode: z.number().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
  responseBody: z.string().optional(),
  cause: z.object({ message: z.string() }).optional().catch(undefined),
});

/** OpenAI says this with the status of a rate limit. */
const OUT_OF_CREDIT = /insufficient_quota/;
/** Local servers answer a tool call that their model has botched with status 500. */
const BOTCHED_CALL = /failed to parse|error parsing/i;

function kindOf(status: number | undefined, text: string): ModelError['kind'] {
  if (status === 402 || OUT_OF_CREDIT.test(text)) return 'quota';
  if (status === 401 || status === 403 || status === 404) return 'refused';
  if (status === 429) return 'rate-limit';
  if (status === 413) return 'overflow';
  const worded = kindOfFailure(text);
  // With status 200, the answer broke off on its way.
  const isDown =
    status !== undefined && (status === 200 || status === 408 || status >= 500) && !BOTCHED_CALL.test(text);
  return worded === 'other' && isDown ? 'unreachable' : worded;
}

/** `Retry-After` holds seconds or a date. */
function retryAfterMs({ 'retry-after': after, 'retry-after-ms': ms }: Partial<Record<string, string>>): number {
  return Number(ms) || Number(after) * 1000 || Date.parse(after ?? '') - Date.now() || 0;
}

/** Some servers quote the key that they refuse, and the message goes to the journal. */
export function endpointError(error: unknown, key: string | undefined): ModelError {
  const { message, statusCode, responseHeaders, responseBody, cause } = failure.catch({ message: '' }).parse(error);
  const words = [message || responseBody, cause && !message.includes(cause.message) && cause.message];
  const said = [statusCode && `HTTP ${statusCode}`, ...words].filter(Boolean).join(': ') || String(error);
  const advice = statusCode === 401 ? '. "Muster: Add Model Endpoint" stores a key' : '';
  return new ModelError(
    kindOf(statusCode, `${said} ${responseBody ?? ''}`),
    (key ? said.replaceAll(key, '[key]') : said).slice(0, 1000) + advice,
    retryAfterMs(responseHeaders ?? {}),
  );
}
