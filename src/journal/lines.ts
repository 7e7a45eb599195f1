// The framing of a journal: one JSON object a line, led by the CRC-32 of the rest of that line.
import { crc32 } from 'node:zlib';
import * as z from 'zod';

export const FORMAT = 2;

/** How every line begins. */
export const LINE_START = '{"crc":"';
const BODY_OFFSET = `${LINE_START}00000000",`.length;

/** Every format keeps this much of the header, so that any release can tell a newer file from a damaged one. */
export const versioned = z.object({ format: z.int() });

/** The process that writes a segment: an editor's window, the `muster` command, or a detached process. */
const owner = z.object({ runner: z.enum(['window', 'command', 'background']), pid: z.int() });
export type Owner = z.infer<typeof owner>;

export const header = versioned.extend({
  /** The segment that this one continues, and how many of its bytes count. */
  previous: z.object({ segment: z.int(), length: z.int() }).optional(),
  /** The owner is only displayed, so a value from a later release that does not parse is ignored. */
  owner: owner.optional().catch(undefined),
});
export type Header = z.infer<typeof header>;

export const record = z.compile(
  z.object({
    seq: z.int(),
    /** The `seq` of the first record that was written and synced together with this one. */
    batch: z.int(),
    commit: z.unknown(),
  }),
);
export type JournalRecord = z.infer<typeof record>;

const prefixFor = (body: string | Buffer): string => `${LINE_START}${crc32(body).toString(16).padStart(8, '0')}",`;

export function encodeLine(value: Header | JournalRecord): string {
  const body = JSON.stringify(value).slice(1);
  return `${prefixFor(body)}${body}\n`;
}

/** Reads a line, given without its line end. Gives `undefined` unless it is intact and has that shape. */
export function decodeLine<T>(line: Buffer, shape: z.ZodType<T>): T | undefined {
  const text = line.toString();
  if (text.slice(0, BODY_OFFSET) !== prefixFor(line.subarray(BODY_OFFSET))) return undefined;
  try {
    return shape.safeParse(JSON.parse(text)).data;
  } catch {
    // A fragment of a line can have a correct CRC too, since the CRC of no bytes is 00000000.
    return undefined;
  }
}
