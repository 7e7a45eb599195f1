// What the user is writing, and the names in it.
import * as z from 'zod';

/** The recipient of a broadcast. No member can have this name. */
export const EVERYONE = '*';

export const draft = z.object({
  to: z.string(),
  content: z.string(),
  quiet: z.boolean(),
  /** The text stays in the box until the extension confirms that this message is stored. */
  sent: z.object({ id: z.string(), content: z.string() }).optional(),
  replyTo: z.object({ id: z.string(), excerpt: z.string() }).optional(),
});
export type Draft = z.infer<typeof draft>;

export const EMPTY_DRAFT: Draft = { to: 'lead', content: '', quiet: false };

export const spelling = (recipient: string): string => (recipient === EVERYONE ? 'everyone' : recipient);

/**
 * Finds the `@name` that ends at the caret and the members it could mean. `@everyone` is offered only at the start of
 * the text.
 */
export function completions(content: string, caret: number, names: string[]): { from: number; fitting: string[] } {
  const typed = /(?<=^|\s)@([\p{L}\p{N}_-]*)$/u.exec(content.slice(Math.max(0, caret - 80), caret))?.[1];
  if (typed === undefined) return { from: caret, fitting: [] };
  const from = caret - typed.length - 1;
  const placeIn = (name: string): number => spelling(name).toLowerCase().indexOf(typed.toLowerCase());
  const fitting = [...names, ...(from === 0 ? [EVERYONE] : [])].filter((name) => placeIn(name) >= 0);
  return { from, fitting: fitting.sort((a, b) => placeIn(a) - placeIn(b)) };
}

const MENTION = /^\s*@([\p{L}\p{N}_-]+)[,:]?(?:\s+|$)/u;

/** The `@name`s with which a text begins, as they are written, and the rest of it. */
function splitMentions(content: string): { written: string[]; rest: string } {
  const written: string[] = [];
  let rest = content;
  for (let match; (match = MENTION.exec(rest)); rest = rest.slice(match[0].length)) written.push(match[1] ?? '');
  return { written, rest };
}

/**
 * A text that begins with `@name` mentions goes to those members, whichever recipient is selected. `unknown` is a
 * mentioned name that is not a member.
 */
export function addressed(content: string, names: string[]): { to: string[]; content: string; unknown?: string } {
  const { written, rest } = splitMentions(content);
  const recipientFor = (name: string): string | undefined =>
    [...names, EVERYONE].find((one) => spelling(one).toLowerCase() === name.toLowerCase());
  const to = [...new Set(written.flatMap((name) => recipientFor(name) ?? []))];
  return {
    to: to.includes(EVERYONE) ? [EVERYONE] : to,
    content: rest,
    unknown: written.find((name) => recipientFor(name) === undefined),
  };
}
