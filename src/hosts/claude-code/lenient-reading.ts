import { readFileSync } from 'node:fs';
import type * as z from 'zod';

/** `undefined` for text that is not JSON of that shape. */
export function parseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Empty for a file that another process has yet to write, or has just removed. */
export function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}
