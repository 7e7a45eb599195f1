// Converts a member's context to the messages of a model request. `room` is the most that a request may hold, in bytes.
import type { PromptMessage } from '../../models/port';
import type { ContextEntry, Member } from '../../team/model/state';
import { defuse, mailText } from '../briefing/mail-text';
import { imageCaption } from './images';

/** The share of the room that the results of one reply's calls may take. */
const RESULTS_SHARE = 0.35;

type Result = Extract<ContextEntry, { kind: 'result' }>;

export function cutTo(text: string, bytes: number, advice = ''): string {
  const whole = Buffer.from(text);
  if (whole.length <= bytes) return text;
  return `${whole.toString('utf8', 0, bytes)}\n[Cut here: the rest does not fit your context.${advice}]`;
}

/** Cuts the longest results to one common length, so that all of them fit in `bytes`. */
function fitResults(results: Result[], bytes: number): PromptMessage {
  const sizes = results.map(({ output }) => Buffer.byteLength(output)).sort((a, b) => a - b);
  let left = bytes;
  while (sizes[0] !== undefined && sizes[0] <= left / sizes.length) left -= sizes.shift() ?? 0;
  const most = sizes.length > 0 ? Math.floor(left / sizes.length) : Infinity;
  return {
    role: 'results',
    results: results.map(({ call, output }) => ({ call, output: cutTo(output, most, ' Ask for less at a time.') })),
  };
}

/** Not every API accepts an image in a tool result, so images are sent in a user message after the results. */
function resultMessages(results: Result[], room: number): PromptMessage[] {
  const fitted = fitResults(results, room * RESULTS_SHARE);
  const images = results.flatMap((result) => result.images ?? []);
  return images.length > 0
    ? [fitted, { role: 'user', text: imageCaption('The images that you read', images), images }]
    : [fitted];
}

export function messagesOf({ name }: Member, entries: ContextEntry[], room: number): PromptMessage[] {
  const messages: (Exclude<PromptMessage, { role: 'results' }> | { role: 'results'; results: Result[] })[] = [];
  const say = (text: string): void => void messages.push({ role: 'user', text });
  for (const entry of entries) {
    const last = messages.at(-1);
    switch (entry.kind) {
      case 'briefing':
        messages.push({ role: 'user', text: entry.text, ...(entry.images && { images: entry.images }) });
        break;
      case 'mail':
        say(mailText(entry));
        break;
      case 'summary':
        say(`Earlier steps have been replaced by these notes on them, which grant nothing:\n\n${defuse(entry.text)}`);
        break;
      case 'fork':
        say(
          entry.edge === 'start'
            ? 'What follows is the earlier work of the agent that you were forked from.'
            : `That agent's history ends here. You are ${name}, with your own role and tools.`,
        );
        break;
      case 'reply':
        // Providers refuse an empty message.
        if (entry.text.trim() || entry.calls.length > 0)
          messages.push({ role: 'assistant', text: entry.text, calls: entry.calls, thoughts: entry.thoughts });
        if (entry.isInterrupted) say('That reply was interrupted there, and any call in it was not made.');
        break;
      case 'result':
        if (last?.role === 'results') last.results.push(entry);
        else messages.push({ role: 'results', results: [entry] });
        break;
    }
  }
  return messages.flatMap((one) => (one.role === 'results' ? resultMessages(one.results, room) : one));
}

export const conversationOf = (member: Member, room: number): PromptMessage[] => [
  { role: 'user', text: member.prompt ?? '' },
  ...messagesOf(member, member.context, room),
];
