// What the user is writing, and the names in it.
import * as z from 'zod';

/** The recipient of a broadcast. No member can have this name. */
export const EVERYONE = '*';

export const draft = z.object({
  to: z.string(),
  content: z.string(),
  quiet: z.boolean(),
  /** The text leaves the box only when the host says that it has stored this. */
  sent: z.object({ id: z.string(), content: z.string() }).optional(),
  replyTo: z.object({ id: z.string(), excerpt: z.string() }).optional(),
});
export type Draft = z.infer<typeof draft>;

export const EMPTY_DRAFT: Draft = { to: 'lead', content: '', quiet: false };

export const spelling = (recipient: string): string => (recipient === EVERYONE ? 'everyone' : recipient);

/** The `@name` that ends at the caret, and whom it could mean. Everyone is on offer only as the recipient. */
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

/** A text that begins with `@name`s is for those members, whoever else is chosen. `unknown` is one that is no member. */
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
