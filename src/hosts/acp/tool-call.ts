// Reading an agent's description of a tool call.
import type { ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk';
import * as z from 'zod';

/** What Muster puts before a command to make an agent ask about it. It does nothing, and is not shown. */
export const NO_OP = 'true; ';

const withCommand = z.object({ command: z.string() });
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

/** A command stands for itself: Copilot's title for one is whatever the model says that it does. */
export function titleOf({ kind, rawInput, title }: ToolCallUpdate): string {
  const command = kind === 'execute' ? withCommand.safeParse(rawInput).data?.command : undefined;
  if (command === undefined) return title ?? 'a tool';
  return command.startsWith(NO_OP) ? command.slice(NO_OP.length) : command;
}

export function pathsOf({ locations, content }: ToolCallUpdate): string[] {
  const changed = (content ?? []).filter((part) => part.type === 'diff');
  return [...new Set([...(locations ?? []), ...changed].map(({ path }) => path))];
}

/** What the user needs, beside the title, to decide on a call. */
export function detailOf({ content, rawInput }: ToolCallUpdate): string | undefined {
  const shown = textOf(content, ({ path, oldText, newText }) => `${path}\n${changedLines(oldText ?? '', newText)}`);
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

/** All from the first line that differs to the last. */
function changedLines(before: string, after: string): string {
  const [removed, added] = [before ? before.split('\n') : [], after ? after.split('\n') : []];
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) {
    removed.pop();
    added.pop();
  }
  let start = 0;
  while (start < removed.length && removed[start] === added[start]) start++;
  return [...removed.slice(start).map((line) => `-${line}`), ...added.slice(start).map((line) => `+${line}`)].join(
    '\n',
  );
}
