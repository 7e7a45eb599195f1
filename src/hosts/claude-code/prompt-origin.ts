// Finds out who submitted a prompt. Claude Code's hook gets a scheduled prompt just like a typed one, so only the
// transcript shows the difference.
import * as z from 'zod';
import { MAX_TYPED_LENGTH } from '../../team/members/typed-prompts';
import { parseJson } from '../agent/parse-json';
import { linesFrom } from './growing-file';
import type { Submitted } from './hook-log';

/** A prompt's row is among the first rows written after its hook ran, so only this much is read. */
const READ_BYTES = 32 * 1024 * 1024;

const origin = z.object({ kind: z.string() }).optional();
const content = z.union([z.string(), z.array(z.object({ type: z.string(), text: z.string().optional() }))]);
const Row = z.union([
  z.object({ type: z.literal('user'), promptId: z.string().optional(), origin, message: z.object({ content }) }),
  /** A prompt that a running turn has taken in. */
  z.object({ attachment: z.object({ type: z.literal('queued_command'), prompt: content, origin }) }),
]);

/** Returns `undefined` for a tool's result. */
function textOf(parts: z.infer<typeof content>): string | undefined {
  if (typeof parts === 'string') return parts;
  return parts.some(({ type }) => type === 'tool_result') ? undefined : parts.map(({ text = '' }) => text).join('');
}

/**
 * Returns `undefined` until the prompt is in the transcript. All prompts of a turn share the id of the first, so only
 * the first is matched by id. It needs that because its text may have been reworded, as a skill's is.
 */
export function isTypedByUser(transcript: string, prompt: Submitted, startsTurn: boolean): boolean | undefined {
  for (const line of linesFrom(transcript, prompt.offset, READ_BYTES).lines) {
    const row = parseJson(Row, line);
    if (!row) continue;
    const isQueued = 'attachment' in row;
    const text = textOf(isQueued ? row.attachment.prompt : row.message.content);
    const hasItsId = startsTurn && !isQueued && row.promptId !== undefined && row.promptId === prompt.promptId;
    if (text !== undefined && (hasItsId || text.slice(0, MAX_TYPED_LENGTH).trim() === prompt.text.trim()))
      return (isQueued ? row.attachment : row).origin?.kind === 'human';
  }
  return undefined;
}
