// Reading an agent's description of a tool call.
import type { ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { showable, type Diff } from '../../workspace/changed-lines';

/** What Muster puts before a command to make an agent ask about it. It does nothing, and is not shown. */
export const NO_OP = 'true; ';

const withCommand = z.object({ command: z.string() });
const plainCommand = z.strictObject({
  command: z.string(),
  commands: z.array(z.string()).optional(),
  description: z.string().optional(),
  timeout: z.number().optional(),
});
const withDiff = z.object({ diff: z.string() });
const withMessage = z.object({ message: z.string() });

/** An update names only the fields that have changed. */
export const updated = (call: ToolCallUpdate | undefined, update: ToolCallUpdate): ToolCallUpdate => ({
  toolCallId: update.toolCallId,
  title: update.title ?? call?.title,
  kind: update.kind ?? call?.kind,
  content: update.content ?? call?.content,
  locations: update.locations ?? call?.locations,
  rawInput: update.rawInput ?? call?.rawInput,
  rawOutput: update.rawOutput ?? call?.rawOutput,
});

/** For a command, the title is the command itself, because Copilot's title is only the model's description of it. */
export function titleOf({ kind, rawInput, title }: ToolCallUpdate): string {
  const command = kind === 'execute' ? withCommand.safeParse(rawInput).data?.command : undefined;
  if (command === undefined) return title ?? 'a tool';
  return command.startsWith(NO_OP) ? command.slice(NO_OP.length) : command;
}

export function pathsOf({ locations, content }: ToolCallUpdate): string[] {
  const changed = (content ?? []).filter((part) => part.type === 'diff');
  return [...new Set([...(locations ?? []), ...changed].map(({ path }) => path))];
}

/** Returns the command line, but only if the call has no other field that affects how or where it runs. */
export const lineOf = (call: ToolCallUpdate): string | undefined =>
  call.kind === 'execute' && plainCommand.safeParse(call.rawInput).success ? titleOf(call) : undefined;

const asDiff = ({ path, oldText, newText }: ToolCallContent & { type: 'diff' }): Diff => ({
  path,
  before: oldText ?? '',
  after: newText,
});

/** Returns a diff only for a call that changes one file, because the diff is shown instead of the whole call. */
export function diffOf({ content }: ToolCallUpdate): Diff | undefined {
  const [first, ...others] = content ?? [];
  return first?.type === 'diff' && others.length === 0 ? showable(asDiff(first)).diff : undefined;
}

/** What the user needs, beside the title, to decide on a call. */
export function detailOf({ content, rawInput }: ToolCallUpdate): string | undefined {
  const shown = textOf(content, (part) => `${part.path}\n${showable(asDiff(part)).detail}`);
  return (
    withDiff.safeParse(rawInput).data?.diff ??
    (shown || (rawInput ? JSON.stringify(rawInput, undefined, 2) : undefined))
  );
}

export const outputOf = ({ content, rawOutput }: ToolCallUpdate): string =>
  textOf(content, ({ path }) => `Changed ${path}.`) || (withMessage.safeParse(rawOutput).data?.message ?? '');

function textOf(
  content: ToolCallUpdate['content'],
  showDiff: (diff: ToolCallContent & { type: 'diff' }) => string,
): string {
  const texts = (content ?? []).flatMap((part) => {
    if (part.type === 'diff') return [showDiff(part)];
    return part.type === 'content' && part.content.type === 'text' ? [part.content.text] : [];
  });
  return texts.join('\n');
}
