// Converts the model port's messages to the AI SDK's.
import { createHash, type Hash } from 'node:crypto';
import { loadedImagesOf } from '../images';
import type { ModelRequest, PromptMessage, ReplyPiece, Thoughts } from '../port';
import type { SentMessage } from './providers/provider';
import { contentOf, storedPieces, withoutReasoning } from './thoughts';

type Reply = Extract<PromptMessage, { role: 'assistant' }>;
type Call = Reply['calls'][number];

export interface Recipient {
  api: string;
  url: string;
  id: string;
  /**
   * True if the server refuses a reply's reasoning when anything before that reply has changed, as after a compaction.
   */
  bindsReasoning: boolean;
}

const digestOf = (hash: Hash): string => hash.copy().digest('base64url').slice(0, 22);

/**
 * A call is sent back with the id that its provider gave it. If it has none, or that id is already used, it gets
 * Muster's id.
 */
class CallIds {
  private readonly taken = new Set<string>();
  private readonly sent = new Map<string, { toolCallId: string; toolName: string }>();

  /** Kimi reads a tool's name from the id, and copies the form of those that it sees. */
  constructor(private readonly isForKimi: boolean) {}

  choose({ id, name }: Call, given?: string): string {
    let toolCallId = given;
    for (let n = this.taken.size; !toolCallId || this.taken.has(toolCallId); n++)
      toolCallId = this.isForKimi ? `functions.${name}:${n}` : this.taken.has(id) ? `${id}_${n}` : id;
    this.taken.add(toolCallId);
    this.sent.set(id, { toolCallId, toolName: name });
    return toolCallId;
  }

  of(id: string): { toolCallId: string; toolName: string } {
    return this.sent.get(id) ?? { toolCallId: id, toolName: '' };
  }
}

/** The package sends all reasoning as `reasoning_content`, which servers that call it otherwise may refuse. */
function replyMessage(reply: Reply, pieces: ReplyPiece[], ids: CallIds): SentMessage {
  const content = contentOf(reply, pieces, (call, given) => ids.choose(call, given));
  const reasoning = content.filter((part) => part.type === 'reasoning');
  const field = reply.thoughts?.field;
  if (!field || reasoning.length === 0) return { role: 'assistant', content };
  return {
    role: 'assistant',
    providerOptions: { openaiCompatible: { [field]: reasoning.map(({ text }) => text).join('') } },
    content: content.filter(({ type }) => type !== 'reasoning'),
  };
}

function userMessage(message: Extract<PromptMessage, { role: 'user' }>): SentMessage {
  const { text } = message;
  const images = loadedImagesOf(message).map(({ mediaType, data }) => ({
    type: 'image' as const,
    mediaType,
    image: data,
  }));
  return { role: 'user', content: images.length > 0 ? [{ type: 'text', text }, ...images] : text };
}

export interface Prompt {
  /** The first is a system message, if the request has instructions. */
  messages: SentMessage[];
  /** Store this with the reply. */
  origin: Required<Pick<Thoughts, 'after' | 'source'>>;
}

export function promptOf({ api, url, id, bindsReasoning }: Recipient, { messages, tools }: ModelRequest): Prompt {
  const source = digestOf(createHash('sha256').update(JSON.stringify([api, url, id])));
  const hash = createHash('sha256').update(JSON.stringify([`${url} ${id}`, tools]));
  const ids = new CallIds(api !== 'anthropic' && /kimi/i.test(id));

  function piecesToSend(thoughts: Thoughts | undefined): ReplyPiece[] {
    if (!thoughts) return [];
    const followsSamePrompt = thoughts.after === digestOf(hash);
    // Replies stored in format 1 have no `source`, but their prompt's digest also covers the server and the model.
    if (thoughts.source === undefined ? !followsSamePrompt : thoughts.source !== source) return [];
    const pieces = storedPieces(thoughts);
    return bindsReasoning && !followsSamePrompt ? withoutReasoning(pieces) : pieces;
  }

  function convert(message: PromptMessage): SentMessage {
    switch (message.role) {
      case 'user':
        return userMessage(message);
      case 'assistant':
        return replyMessage(message, piecesToSend(message.thoughts), ids);
      case 'results':
        return {
          role: 'tool',
          content: message.results.map(({ call, output }) => ({
            type: 'tool-result',
            ...ids.of(call),
            output: { type: 'text', value: output },
          })),
        };
    }
  }

  const converted = messages.map((message) => {
    const sent = convert(message);
    hash.update(JSON.stringify(sent));
    return sent;
  });
  const [instructions, next] = messages;
  if (instructions?.role === 'user' && next?.role === 'user')
    converted[0] = { role: 'system', content: instructions.text };
  return { messages: converted, origin: { after: digestOf(hash), source } };
}
