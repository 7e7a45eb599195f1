// What Claude Code's hooks have seen since it was launched, one line each.
// It is a file, so that a hook never waits for the window and nothing is lost while the window reloads.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../agent/parse-json';
import { linesFrom } from './growing-file';

/** A prompt that the user may have typed. `offset` is the size of the transcript before it. */
const submitted = z.object({ id: z.string(), text: z.string(), promptId: z.string().optional(), offset: z.number() });
export type Submitted = z.infer<typeof submitted>;

const hookEvent = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('started'), pid: z.number(), transcript: z.string() }),
  /** A turn has begun, or has taken in more. `delivery` is the id of the mail that the prompt holds. */
  z.object({
    kind: z.literal('prompted'),
    session: z.string(),
    transcript: z.string(),
    delivery: z.string().optional(),
    submitted: submitted.optional(),
  }),
  z.object({ kind: z.literal('tool'), name: z.string(), activity: z.string() }),
  z.object({ kind: z.literal('answered'), text: z.string() }),
  z.object({ kind: z.literal('failed'), cause: z.string(), text: z.string() }),
  /** No hook reports these events, so the session adds them. */
  z.object({ kind: z.literal('finished') }),
  z.object({ kind: z.literal('interrupted'), by: z.enum(['user', 'muster']) }),
  z.object({ kind: z.literal('limit-reported') }),
  /** A submitted prompt may go on to the model. */
  z.object({ kind: z.literal('admitted'), id: z.string(), briefing: z.string().optional() }),
  /** The session has found out who submitted the prompt, and has told the seat if it was the user. */
  z.object({ kind: z.literal('attributed'), id: z.string() }),
]);

export type HookEvent = z.infer<typeof hookEvent>;

const pathOf = (folder: string): string => join(folder, 'claude-hooks.jsonl');

export const clearLog = (folder: string): void => writeFileSync(pathOf(folder), '', { mode: 0o600 });

export const appendEvent = (folder: string, event: HookEvent): void =>
  appendFileSync(pathOf(folder), `${JSON.stringify(event)}\n`, { mode: 0o600 });

/** Each call of the result gives the events since the call before. */
export function followLog(folder: string): () => HookEvent[] {
  let offset = 0;
  return () => {
    const { lines, end } = linesFrom(pathOf(folder), offset);
    offset = end;
    return lines.flatMap((line) => parseJson(hookEvent, line) ?? []);
  };
}
