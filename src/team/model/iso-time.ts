let latest = { second: NaN, text: '' };

/** As `Date.toISOString`. That takes a tenth of a send's time, so the text up to the last second asked for is kept. */
export function isoTime(ms: number): string {
  const whole = Math.trunc(ms);
  const second = Math.floor(whole / 1000);
  if (second !== latest.second) latest = { second, text: new Date(whole).toISOString().slice(0, -'000Z'.length) };
  return `${latest.text}${String(whole - second * 1000).padStart(3, '0')}Z`;
}
