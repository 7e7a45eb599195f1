import { Refusal } from './refusal';

export const MAX_TEXT_BYTES = 256 * 1024;
export const MAX_TEAMMATES = 64;
export const MAX_TASKS = 10_000;
export const MAX_UNDELIVERED = 10_000;
export const MAX_SUBAGENT_DEPTH = 3;
export const MAX_RUNNING_SUBAGENTS = 16;

/** `texts` are keyed by what to call them in the refusal. */
export function checkTextSizes(texts: Record<string, string | undefined>): void {
  for (const what in texts) {
    const text = texts[what];
    if (text !== undefined && Buffer.byteLength(text) > MAX_TEXT_BYTES) {
      throw new Refusal('LIMIT', `The ${what} is over 256 KiB. Put the text in a file and give its path instead.`);
    }
  }
}
