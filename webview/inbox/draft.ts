// What the user is writing, and the names in it.
import * as z from 'zod';

/** The recipient of a broadcast. No member can have this name. */
export const EVERYONE = '*';

export const draft = z.object({
  to: z.string(),
  content: z.string(),
  quiet: z.boolean(),
  /** An `@name` has set the recipient. Any more are part of the text. */
  isAddressed: z.boolean().optional(),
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

/** A text that begins with `@name ` is for that member. */
export function addressed(content: string, names: string[]): Partial<Draft> {
  const [mention = '', name = ''] = /^@([\p{L}\p{N}_-]+)[,:]?\s/u.exec(content) ?? [];
  const to = [...names, EVERYONE].find((one) => spelling(one).toLowerCase() === name.toLowerCase());
  return to === undefined
    ? { content }
    : { to, content: content.slice(mention.length), replyTo: undefined, isAddressed: true };
}
