// Adds up what Claude Code's requests have used. No hook reports it, but the transcript has each reply with its
// provider's figures.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../agent/parse-json';
import type { Total, Totals } from '../agent/running-totals';
import { linesFrom } from './growing-file';

const tokens = z.number().nonnegative().catch(0);

/** A reply has one entry for each of its blocks, and the last has its final figures. */
const Entry = z.object({
  type: z.literal('assistant'),
  timestamp: z.string(),
  message: z.object({
    id: z.string(),
    model: z.string(),
    usage: z.object({
      input_tokens: tokens,
      output_tokens: tokens,
      cache_read_input_tokens: tokens,
      cache_creation_input_tokens: tokens,
    }),
  }),
});
type Reply = z.infer<typeof Entry>['message'];

/** The model of the replies that Claude Code makes up itself, as for an error. */
const NO_MODEL = '<synthetic>';

async function subagentsOf(transcript: string): Promise<string[]> {
  const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}

function add(total: Total, { usage }: Reply, sign: 1 | -1): void {
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  total.requests += sign;
  total.input += sign * (usage.input_tokens + read + written);
  total.output += sign * usage.output_tokens;
  total.cacheRead += sign * read;
  total.cacheWrite += sign * written;
}

export class TranscriptUsage {
  private readonly sums: Totals = {};
  private readonly offsets = new Map<string, number>();
  private readonly replies = new Map<string, { reply: Reply; total: Total }>();

  /** A resumed transcript also holds replies from before `since`, which are not this process's. */
  constructor(private readonly since: number) {}

  /** The totals, by session and model. */
  get totals(): Totals {
    return structuredClone(this.sums);
  }

  /** Reads what has been added to a session's transcripts, and returns whether it holds a new reply. */
  async read(transcript: string): Promise<boolean> {
    const known = this.replies.size;
    for (const file of [transcript, ...(await subagentsOf(transcript))])
      for (const line of this.newLines(file)) this.take(transcript, line);
    return this.replies.size > known;
  }

  private newLines(file: string): string[] {
    const { lines, end } = linesFrom(file, this.offsets.get(file) ?? 0);
    this.offsets.set(file, end);
    return lines;
  }

  private take(transcript: string, line: string): void {
    const entry = line.includes('"usage"') ? parseJson(Entry, line) : undefined;
    if (!entry || entry.message.model === NO_MODEL || Date.parse(entry.timestamp) < this.since) return;
    const { message: reply } = entry;
    const { model } = reply;
    const earlier = this.replies.get(reply.id);
    const none = { model, requests: 0, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    const total = earlier?.total ?? (this.sums[`${basename(transcript)} ${model}`] ??= none);
    if (earlier) add(total, earlier.reply, -1);
    add(total, reply, 1);
    this.replies.set(reply.id, { reply, total });
  }
}
