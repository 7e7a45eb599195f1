// Reads from an agent's error text when its usage limit will reset.
import { LATEST_RESET_MS, retryAfterMs } from '../../models/endpoints/reset-time';

const MINUTE_MS = 60_000;
/** A time of day that passed less than this long ago is taken as a late reset today, and not as tomorrow's. */
const LATE_MS = 5 * MINUTE_MS;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** Claude Code's `resets Feb 3, 9am` and Codex's `Try again at Feb 3rd, 2027 9:05 AM`. Both leave out a day that is near. */
const CLOCK = new RegExp(
  String.raw`(?:resets|try again at) (?:(${MONTHS.join('|')}) (\d\d?)(?:st|nd|rd|th)?(?:, (\d{4}))?(?:,| at)? )?(\d\d?)(?::(\d\d))?\s?([ap])m\b`,
  'i',
);

/**
 * The agent runs on this machine, so its times are local. It leaves out the seconds, so this returns the end of the
 * minute.
 */
function clockTimeIn(words: string, now: number): number | undefined {
  const [, month, day, year, hour, minute = 0, half] = CLOCK.exec(words.toLowerCase()) ?? [];
  if (hour === undefined) return undefined;
  const time = new Date(now);
  if (month) time.setFullYear(Number(year ?? time.getFullYear()), MONTHS.indexOf(month), Number(day));
  time.setHours((Number(hour) % 12) + (half === 'p' ? 12 : 0), Number(minute) + 1, 0, 0);
  if (time.getTime() > now - LATE_MS) return time.getTime();
  return month ? undefined : time.setDate(time.getDate() + 1);
}

/** The result is at least a minute away, because the agent has already used up its own retries. */
export function resetTimeIn(words: string, now: number): number | undefined {
  const waitMs = retryAfterMs({}, words, now);
  const time = waitMs > 0 ? now + waitMs : clockTimeIn(words, now);
  return time === undefined || time - now > LATEST_RESET_MS ? undefined : Math.max(time, now + MINUTE_MS);
}
