// What a provider attaches to a reply: how it is stored, and how the reply is put together again with it.
import type { ContentPart, ProviderMetadata, ToolSet } from 'ai';
import * as z from 'zod';
import type { PromptMessage, ReplyPiece, Thoughts } from '../port';
import type { SentReply } from './providers/provider';

type Reply = Extract<PromptMessage, { role: 'assistant' }>;
type SentPart = SentReply['content'][number];

const metadata = z.record(z.string(), z.record(z.string(), z.json())).optional().catch(undefined);

function pieceOf(part: ContentPart<ToolSet>): ReplyPiece | undefined {
  if (part.type === 'reasoning') return { type: 'reasoning', text: part.text };
  if (part.type === 'text') return { type: 'text', length: part.text.length };
  return part.type === 'tool-call' ? { type: 'call', id: part.toolCallId } : undefined;
}

/** OpenRouter attaches the whole of the reasoning to one piece after another, and it is stored once. */
export function piecesOf(content: ContentPart<ToolSet>[]): ReplyPiece[] {
  let before: string | undefined;
  return content.flatMap((part) => {
    const piece = pieceOf(part);
    if (!piece) return [];
    const json =
      'providerMetadata' in part && part.providerMetadata ? JSON.stringify(part.providerMetadata) : undefined;
    const isSame = json === before;
    before = json;
    return json === undefined ? piece : { ...piece, metadata: isSame ? 'same' : metadata.parse(JSON.parse(json)) };
  });
}

/** Returns the stored pieces. For format 1, they are converted from `parts`. */
export const storedPieces = ({ content, parts }: Thoughts): ReplyPiece[] =>
  content ?? parts.map(({ text, ...anthropic }) => ({ type: 'reasoning', text, metadata: { anthropic } }));

/** The pieces without the reasoning, and without what OpenRouter repeats of it on the others. */
export const withoutReasoning = (pieces: ReplyPiece[]): ReplyPiece[] =>
  pieces.filter(({ type }) => type !== 'reasoning').map((piece) => ({ ...piece, metadata: undefined }));

const isObject = (input: unknown): boolean => typeof input === 'object' && input !== null && !Array.isArray(input);

/**
 * The reply in the order of its `pieces`. Text and calls that have no piece follow them.
 * `idOf` gives the id that a call is sent with, from the one that its provider gave it.
 */
export function contentOf(
  { text, calls }: Reply,
  pieces: ReplyPiece[],
  idOf: (call: Reply['calls'][number], given?: string) => string,
): SentPart[] {
  const textPart = (said: string) => (said.trim() ? [{ type: 'text' as const, text: said }] : []);
  const callPart = (call: Reply['calls'][number], given?: string) => ({
    type: 'tool-call' as const,
    toolCallId: idOf(call, given),
    toolName: call.name,
    input: isObject(call.input) ? call.input : {},
  });
  const callsLeft = [...calls];
  let textLeft = text;
  function partsFor(piece: ReplyPiece): SentPart[] {
    if (piece.type === 'reasoning') return [{ type: 'reasoning', text: piece.text }];
    if (piece.type === 'call') return callsLeft.splice(0, 1).map((call) => callPart(call, piece.id));
    const said = textLeft.slice(0, piece.length);
    textLeft = textLeft.slice(piece.length);
    return textPart(said);
  }

  let providerOptions: ProviderMetadata | undefined;
  const placed = pieces.flatMap((piece) => {
    if (piece.metadata !== 'same') providerOptions = metadata.parse(piece.metadata);
    return partsFor(piece).map((part) => (providerOptions ? { ...part, providerOptions } : part));
  });
  return [...placed, ...textPart(textLeft), ...callsLeft.map((call) => callPart(call))];
}
