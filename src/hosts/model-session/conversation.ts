// From a member's transcript to the messages of a model request.
import type { PromptMessage } from '../../models/port';
import type { Entry, Member } from '../../team/state';
import { mailText } from '../briefing/mail-text';

/** A rough figure that errs towards too many tokens for English and code. */
export const CHARS_PER_TOKEN = 3;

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
        messages.push({ role: 'user', text: mailText(entry) });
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
