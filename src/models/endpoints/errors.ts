// Converts an endpoint's failure to a `ModelError` that keeps the provider's own words.
import * as z from 'zod';
import { kindOfFailure } from '../failures';
import { ModelError } from '../port';
import { retryAfterMs } from './reset-time';

const maybe = <T extends z.ZodType>(shape: T) => shape.optional().catch(undefined);
const httpStatus = maybe(z.int().min(100).max(599));

/** The AI SDK's errors, Node's, and those that arrive inside a stream as plain objects. */
const failure = z
  .object({
    message: z.string().catch(''),
    code: z.unknown().optional(),
    statusCode: httpStatus,
    responseHeaders: maybe(z.record(z.string(), z.string())),
    responseBody: maybe(z.string()),
    cause: z.unknown().optional(),
  })
  .catch({ message: '' });
type Failure = z.infer<typeof failure>;

/** The ways in which servers put a reason into a body. */
const reason: z.ZodType<string> = z.lazy(() =>
  z.union([
    z.string().min(1),
    z.tuple([reason], z.unknown()).transform(([first]) => first),
    z.object({ error: reason }).transform(({ error }) => error),
    z.object({ message: reason }).transform(({ message }) => message),
    z.object({ detail: reason }).transform(({ detail }) => detail),
  ]),
);

/** If the body is a web page, such as a proxy's error page, only its title is used. */
function wordsIn(body: string): string | undefined {
  if (body.trimStart().startsWith('<')) return /<title>([^<]{1,200})</i.exec(body)?.[1]?.trim();
  try {
    return reason.parse(JSON.parse(body));
  } catch {
    return body.trim();
  }
}

/** Explanations by Node's error code, because Node's own message is often raw OpenSSL text. */
const CONNECTION_FAULTS: [RegExp, string][] = [
  [/^ECONNREFUSED$/, 'nothing is listening at its address. Is the server running?'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'its host name could not be resolved. Check the address and the connection'],
  [/^(EPROTO|ERR_SSL_\w+)$/, 'no secure connection could be made. If it speaks plain HTTP, use http:// for it'],
  [/^CERT_HAS_EXPIRED$/, 'its certificate has expired'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, 'its certificate is for another name'],
  [
    /CERT|^UNABLE_TO_/,
    "its certificate is not trusted. Add it to the system's certificates, or name its file in NODE_EXTRA_CA_CERTS",
  ],
  [/^HPE_/, 'its answer is not HTTP. If it speaks HTTPS, use https:// for it'],
  [/^(ECONNRESET|EPIPE)$/, 'it closed the connection'],
  [/^(ETIMEDOUT|E(NET|HOST)(UNREACH|DOWN))$/, 'no connection to it could be made'],
];

/** An error and its causes. */
function chainOf(error: unknown, depth = 5): Failure[] {
  const one = failure.parse(error);
  return one.cause && depth > 0 ? [one, ...chainOf(one.cause, depth - 1)] : [one];
}

function connectionFault(chain: Failure[]): string | undefined {
  for (const code of chain.flatMap(({ code }) => (typeof code === 'string' ? code : []))) {
    const words = CONNECTION_FAULTS.find(([codes]) => codes.test(code))?.[1];
    if (words) return `${words} (${code})`;
  }
  return undefined;
}

/** These errors have the status of a rate limit, but waiting a few minutes does not help. */
const SPENT = /insufficient_quota|spend_limit_reached|regain access on|per.?day/i;
const OVER_A_MINUTES_TOKENS = /request too large for/i;
/** How xAI and Groq say that a prompt is too long. */
const TOO_LONG = /maximum prompt length|reduce the length of the messages/i;
/**
 * Google and xAI report a bad key with status 400 and these words. Google's OpenAI-compatible address uses only the
 * third.
 */
const BAD_KEY = /API_KEY_INVALID|API key expired|pass a valid API key|incorrect API key provided/i;
/** Local servers answer a tool call that their model has botched with status 500. */
const BOTCHED_CALL = /failed to parse|error parsing/i;

function kindOf(status: number | undefined, text: string): ModelError['kind'] {
  if (status === 402 || /insufficient_quota/.test(text)) return 'quota';
  if (status === 401 || status === 403 || status === 404 || BAD_KEY.test(text)) return 'refused';
  if (status === 413 || OVER_A_MINUTES_TOKENS.test(text) || TOO_LONG.test(text)) return 'overflow';
  if (status === 429) return SPENT.test(text) ? 'quota' : 'rate-limit';
  const worded = kindOfFailure(text);
  // An error with status 200 means that the stream broke off.
  const isDown =
    status !== undefined && (status === 200 || status === 408 || status >= 500) && !BOTCHED_CALL.test(text);
  return worded === 'other' && isDown ? 'unreachable' : worded;
}

/** Gemini says to retry at the next minute even when the daily quota is spent, so such a short wait is ignored. */
const SHORTEST_QUOTA_WAIT_MS = 60_000;

/**
 * Removes the key from the message, because some servers quote a key that they refuse, and the message goes to the
 * journal.
 */
export function endpointError(error: unknown, key: string | undefined, keyAdvice?: string): ModelError {
  const chain = chainOf(error);
  const fault = connectionFault(chain);
  if (fault) return new ModelError('unreachable', fault);

  const { message, code, statusCode, responseHeaders = {}, responseBody = '' } = failure.parse(error);
  const status = statusCode ?? httpStatus.parse(code);
  const [inBody, cause] = [wordsIn(responseBody), chain[1]?.message];
  // If the SDK package does not know the body's format, its message is only the name of the status.
  const hasOnlyStatus = /^[a-z -]{0,40}$/i.test(message) && inBody;
  const words = hasOnlyStatus ? [inBody] : [message, cause && !message.includes(cause) && cause];
  const said = words.filter(Boolean).join(': ') || (reason.safeParse(error).data ?? 'it gave no reason');
  const text = `${said} ${typeof code === 'string' ? code : ''} ${responseBody}`;
  const kind = kindOf(status, text);
  const waitMs = retryAfterMs(responseHeaders, text);
  const shown = (key ? said.replaceAll(key, '[key]') : said).slice(0, 1000);
  return new ModelError(
    kind,
    keyAdvice && (status === 401 || BAD_KEY.test(text)) ? `${shown.replace(/\.$/, '')}. ${keyAdvice}` : shown,
    /PerDay/.test(text) && waitMs <= SHORTEST_QUOTA_WAIT_MS ? 0 : waitMs,
    status === 200 ? undefined : status,
  );
}
