// Reads from a provider's refusal when it will accept requests again.

/** No quota is for longer than a month, so a later reset is a server's mistake. */
export const LATEST_RESET_MS = 32 * 86_400_000;

const UNIT_MS: Partial<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Parses durations such as `20 seconds`, `36.4s` or `1h2m3s`. */
function durationMs(text = ''): number {
  const terms = [...text.matchAll(/([\d.]+) ?(ms|milli|[smhd])/g)];
  return terms.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_MS[unit] ?? 1), 0);
}

const DURATION =
  /(?:(?:try again|retry) (?:in|after) ~?|"retryDelay": ?")((?:[\d.]{1,20} ?(?:ms|[smhd])[a-z]{0,11} ?){1,4})/i;
/** How Anthropic gives the end of a spending limit. */
const DATE = /regain access on (\d{4}-\d\d-\d\d)(?: at (\d\d:\d\d) UTC)?/;
/** OpenRouter copies this header into the body. Its value is in milliseconds since 1970. */
const EPOCH = /"X-RateLimit-Reset": ?"?(\d{13})\b/i;

/** In milliseconds from now, or 0. `text` is the message and the body. `Retry-After` holds seconds or a date. */
export function retryAfterMs(headers: Partial<Record<string, string>>, text: string, now = Date.now()): number {
  const { 'retry-after': after = '', 'retry-after-ms': ms } = headers;
  const [, day, time = '00:00'] = DATE.exec(text) ?? [];
  const named = [
    Number(ms),
    Number(after) * 1000,
    /[a-z]/i.test(after) ? Date.parse(after) - now : 0,
    Date.parse(`${day}T${time}Z`) - now,
    Number(EPOCH.exec(text)?.[1]) - now,
    durationMs(DURATION.exec(text)?.[1]?.toLowerCase()),
  ];
  return Math.ceil(named.find((wait) => wait > 0 && Number.isFinite(wait)) ?? 0);
}
