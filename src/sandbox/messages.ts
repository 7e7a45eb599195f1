// The messages between Muster and a sandbox's two programs, the proxy and the runner. Each is one line of JSON.
import type { Readable, Writable } from 'node:stream';
import * as z from 'zod';

/** A command can take over the runner, so what comes from there is bounded. */
const MAX_LINE_CHARS = 2 ** 24;

const id = z.int();
const port = z.int().min(1).max(65_535);
const paths = z.array(z.string());

const rules = z.object({ allowWrite: paths, denyWrite: paths, denyRead: paths, allowRead: paths, masked: paths });
export type Rules = z.infer<typeof rules>;

export const toProxy = z.discriminatedUnion('type', [
  z.object({ type: z.literal('wrap'), command: z.string(), rules }),
  z.object({ type: z.literal('answer'), id, isAllowed: z.boolean() }),
]);

export const fromProxy = z.discriminatedUnion('type', [
  z.object({ type: z.literal('wrapped'), line: z.string() }),
  z.object({ type: z.literal('ask'), id, host: z.string() }),
]);

/** Either side sends these. */
const tunnel = z.discriminatedUnion('type', [
  z.object({ type: z.literal('connect'), id, port }),
  z.object({ type: z.literal('data'), id, base64: z.string() }),
  z.object({ type: z.enum(['taken', 'end', 'close']), id }),
]);
export type TunnelMessage = z.infer<typeof tunnel>;

export const toRunner = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('start'),
    id,
    command: z.string(),
    cwd: z.string(),
    env: z.record(z.string(), z.string()),
    input: z.string().optional(),
    /** The ports of the user's machine that it may reach. */
    usersPorts: z.array(port),
  }),
  z.object({ type: z.literal('stop'), id }),
  z.object({ type: z.literal('tunnel'), message: tunnel }),
]);

export const fromRunner = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('output'), id, text: z.string() }),
  z.object({ type: z.literal('ended'), id, code: z.int().nullable(), killedBy: z.string().max(20).nullable() }),
  z.object({ type: z.literal('failed'), id, problem: z.string().max(10_000) }),
  z.object({ type: z.literal('listening'), ports: z.array(port) }),
  z.object({ type: z.literal('tunnel'), message: tunnel }),
]);

export type ToProxy = z.infer<typeof toProxy>;
export type FromProxy = z.infer<typeof fromProxy>;
export type ToRunner = z.infer<typeof toRunner>;
export type FromRunner = z.infer<typeof fromRunner>;

export function send(stream: Writable, message: ToProxy | FromProxy | ToRunner | FromRunner): void {
  if (stream.writable) stream.write(`${JSON.stringify(message)}\n`);
}

/** Yields messages until the stream ends. Throws on a line that does not match the schema. */
export async function* messagesFrom<T>(stream: Readable, schema: z.ZodType<T>): AsyncGenerator<T> {
  let rest = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const [first = '', ...others] = String(chunk).split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    if (rest.length > MAX_LINE_CHARS) throw new RangeError('A message of the sandbox is too long.');
    for (const line of lines) yield schema.parse(JSON.parse(line));
  }
}
