// From a member's transcript to the messages of a model request.
import type { PromptMessage } from '../../models/port';
import { bodyOf } from '../../team/receipts';
import type { Entry, Member, Message } from '../../team/state';

/** A rough figure that errs towards too many tokens for English and code. */
export const CHARS_PER_TOKEN = 3;

/** Text cannot close its own message or open another, so the header always names the true sender. */
export const defuse = (text: string): string => text.replace(/<(?=\s*\/?\s*message\b)/gi, '&lt;');

function renderMessage(message: Message, cutAt: number | undefined): string {
  const { id, from, replyTo } = message;
  const content = bodyOf(message);
  const body =
    cutAt === undefined
      ? content
      : `${content.slice(0, cutAt).toWellFormed()}\n[Cut here: ${content.length - cutAt} more characters did not fit. Ask the sender to put them in a file.]`;
  const header = `<message id="${id}" from="${from}"${replyTo ? ` reply_to="${replyTo}"` : ''}>`;
  return `${header}\n${defuse(body)}\n</message>`;
}

export function conversationOf({ name, transcript, inherited }: Member): PromptMessage[] {
  const history = inherited.filter(({ kind }) => kind !== 'briefing');
  const note = (text: string): Entry[] => (history.length > 0 ? [{ kind: 'briefing', text }] : []);
  const entries = [
    ...transcript.slice(0, 1),
    ...note('What follows is the earlier work of the agent that you were forked from.'),
    ...history,
    ...note(`That agent's history ends here. You are ${name}, with your own role and tools.`),
    ...transcript.slice(1),
  ];

  const messages: PromptMessage[] = [];
  for (const entry of entries) {
    const last = messages.at(-1);
    switch (entry.kind) {
      case 'briefing':
        messages.push({ role: 'user', text: entry.text });
        break;
      case 'mail':
        messages.push({
          role: 'user',
          text: entry.messages.map((one) => renderMessage(one, entry.cutAt)).join('\n\n'),
        });
        break;
      case 'reply':
        // Providers refuse an empty message.
        if (entry.text.trim() || entry.calls.length > 0)
          messages.push({ role: 'assistant', text: entry.text, calls: entry.calls });
        break;
      case 'result':
        if (last?.role === 'results') last.results.push(entry);
        else messages.push({ role: 'results', results: [entry] });
        break;
    }
  }
  return messages;
}
