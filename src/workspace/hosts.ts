// Hosts as the user sees and lists them: a bare name for ports 80 and 443, and `name:port` for any other.

const HOST = /^(\*\.)?([a-z\d_-]+(\.[a-z\d_-]+)*|\[[\da-f:.]+\])(:\d{1,5})?$/i;

/** Whether `text` is `host`, `*.host` or either with a port. */
export const isHostPattern = (text: string): boolean => HOST.test(text);

const plainly = (host: string): string => host.toLowerCase().replace(/:(80|443)$/, '');

/** `*.example.com` stands for all names below `example.com`, and not for that one. */
export function isHostAmong(host: string, patterns: string[]): boolean {
  const name = plainly(host);
  return patterns.map(plainly).some((one) => (one.startsWith('*.') ? name.endsWith(one.slice(1)) : name === one));
}
