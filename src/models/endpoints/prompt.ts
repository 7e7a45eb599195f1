// From the port's messages to the AI SDK's.
import { createHash } from 'node:crypto';
import type { ModelMessage } from 'ai';
import type { ModelRequest, PromptMessage, Thoughts } from '../port';

const isObject = (input: unknown): boolean => typeof input === 'object' && input !== null && !Array.isArray(input);

const reasoningOf = ({ parts }: Thoughts) =>
  parts.map(({ text, ...anthropic }) => ({ type: 'reasoning' as const, text, providerOptions: { anthropic } }));

function convert(message: PromptMessage, before: PromptMessage | undefined, digest: string): ModelMessage {
  switch (message.role) {
    case 'user':
      return { role: 'user', content: message.text };
    case 'assistant': {
      const thoughts = message.thoughts?.after === digest ? message.thoughts : undefined;
      const whole = thoughts?.parts.map(({ text }) => text).join('');
      return {
        role: 'assistant',
        ...(thoughts?.field && { providerOptions: { openaiCompatible: { [thoughts.field]: whole } } }),
        content: [
          ...(thoughts && !thoughts.field ? reasoningOf(thoughts) : []),
          ...(message.text.trim() ? [{ type: 'text' as const, text: message.text }] : []),
          ...message.calls.map(({ id, name, input }) => ({
            type: 'tool-call' as const,
            toolCallId: id,
            toolName: name,
            input: isObject(input) ? input : {},
          })),
        ],
      };
    }
    case 'results': {
      const calls = before?.role === 'assistant' ? before.calls : [];
      return {
        role: 'tool',
        content: message.results.map(({ call, output }) => ({
          type: 'tool-result',
          toolCallId: call,
          toolName: calls.find(({ id }) => id === call)?.name ?? '',
          output: { type: 'text', value: output },
        })),
      };
    }
  }
}

/** Other providers ignore the mark. */
const cachedUpTo = <M extends ModelMessage>(message: M): M => ({
  ...message,
  providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
});

export interface Prompt {
  system?: Extract<ModelMessage, { role: 'system' }>;
  messages: ModelMessage[];
  /** Of the model, the tools and the messages. */
  digest: string;
}

/**
 * Anthropic wants a reply's thinking sent back, and refuses it if anything before it has changed, as by a compaction.
 * So thoughts go back only behind the very prompt that they followed.
 */
export function promptOf(model: string, { messages, tools }: ModelRequest): Prompt {
  const hash = createHash('sha256').update(JSON.stringify([model, tools]));
  const digest = (): string => hash.copy().digest('base64url').slice(0, 22);
  const converted = messages.map((message, index) => {
    const sent = convert(message, messages[index - 1], digest());
    hash.update(JSON.stringify(sent));
    return index === messages.length - 1 ? cachedUpTo(sent) : sent;
  });
  const [instructions, next] = messages;
  if (instructions?.role !== 'user' || next?.role !== 'user') return { messages: converted, digest: digest() };
  const system = cachedUpTo({ role: 'system', content: instructions.text });
  return { system, messages: converted.slice(1), digest: digest() };
}
