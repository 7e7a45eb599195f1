// Making room in a context: the member's model writes notes on its oldest steps, and the notes take their place.
// Every share here is of `room`, the bytes that a request may hold.
import type { ModelRequest, PromptMessage } from '../../models/port';
import { bytesForImages, bytesIn } from '../../models/usage';
import type { ContextEntry, Member } from '../../team/model/state';
import instructions from '../briefing/prompts/compaction.md?raw';
import { cutTo, messagesOf } from './conversation';

/** Some providers silently drop the oldest messages, instructions first, from a request that is too long. */
const COMPACT_AT = 0.8;
const SUMMARY_SHARE = 0.1;
const MAX_SUMMARY_BYTES = 12_000;
/** The share that one request for notes may be given to read, and the share that one round may take. */
const READING_SHARE = 0.65;
const ROUND_SHARE = 0.3;
const BYTES_PER_WORD = 10;

export interface Compaction {
  request: ModelRequest;
  /** How many entries of the context the notes replace. */
  dropped: number;
  maxBytes: number;
}

/** A reply with its results, or any other entry alone. It is kept or dropped whole, so no call loses its result. */
interface Round {
  entries: ContextEntry[];
  messages: PromptMessage[];
  bytes: number;
}

function roundsOf(member: Member, room: number): Round[] {
  const groups: ContextEntry[][] = [];
  for (const entry of member.context) {
    if (entry.kind === 'result') groups.at(-1)?.push(entry);
    else groups.push([entry]);
  }
  return groups.map((entries) => {
    const messages = messagesOf(member, entries, room);
    return { entries, messages, bytes: bytesIn(messages) + bytesForImages(messages) };
  });
}

const kindOf = (round: Round | undefined): string | undefined => round?.entries[0]?.kind;
const bytesOf = (rounds: Round[]): number => rounds.reduce((sum, { bytes }) => sum + bytes, 0);

/**
 * Returns the index of the first round to keep. Rounds that the model has yet to answer may fill `space`. Older ones
 * may fill only a third, to leave room for new work.
 */
function firstKept(rounds: Round[], space: number, room: number): number {
  const unanswered = rounds.findLastIndex((round) => kindOf(round) === 'reply');
  let kept = 0;
  return (
    rounds.findLastIndex((round, index) => {
      kept += round.bytes;
      const isNewMail = index === rounds.length - 1 && kindOf(round) === 'mail';
      return kept > (isNewMail ? room / 2 : index >= unanswered ? space : space / 3);
    }) + 1
  );
}

function asText(message: PromptMessage): string {
  switch (message.role) {
    case 'user':
      return message.text;
    case 'assistant':
      return [
        message.text && `You said: ${message.text}`,
        ...message.calls.map(({ name, input }) => `You called ${name} ${JSON.stringify(input)}`),
      ].join('\n');
    case 'results':
      return message.results.map(({ output }) => `Result: ${output}`).join('\n');
  }
}

/**
 * Returns `undefined` if a request of `size` bytes has room enough, or if dropping all that can go would not be worth a
 * request.
 */
export function planCompaction(member: Member, size: number, room: number): Compaction | undefined {
  if (size <= room * COMPACT_AT) return undefined;
  const rounds = roundsOf(member, room);
  const maxBytes = Math.floor(Math.min(room * SUMMARY_SHARE, MAX_SUMMARY_BYTES));
  const space = room * COMPACT_AT - (size - bytesOf(rounds)) - maxBytes;
  const old = rounds.slice(0, firstKept(rounds, space, room));
  const gain = bytesOf(old.filter((round) => kindOf(round) !== 'summary'));
  if (gain === 0 || (gain < maxBytes && size <= room)) return undefined;

  // A history from a larger model may not fit in one request. The next compaction then handles the rest.
  const texts: string[] = [];
  let dropped = 0;
  let reading = 0;
  for (const { entries, messages } of old) {
    const text = cutTo(messages.map(asText).join('\n'), Math.floor(room * ROUND_SHARE));
    reading += Buffer.byteLength(JSON.stringify(text));
    if (reading > room * READING_SHARE && texts.length > 1) break;
    texts.push(text);
    dropped += entries.length;
  }
  const text = [
    `Your name is ${member.name}.`,
    instructions.trim(),
    `<steps>\n${texts.join('\n\n')}\n</steps>`,
    `Write your notes now, in at most ${Math.floor(maxBytes / BYTES_PER_WORD)} words.`,
  ].join('\n\n');
  return { request: { messages: [{ role: 'user', text }], tools: [] }, dropped, maxBytes };
}
