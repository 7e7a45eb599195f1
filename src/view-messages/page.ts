// What every page and the extension host say to each other. Each side validates what it receives.
//
// A page says what it wants to show. The host answers with updates, which hold only what has changed since the last.
import * as z from 'zod';

/** A page shows a few named parts, and many rows. */
export interface Update<Parts, Row> {
  type: 'update';
  /** True for the first update, which contains everything. */
  isWhole: boolean;
  parts: Partial<Parts>;
  /** The changed rows, by key. `null` removes a row. */
  rows: [key: string, row: Row | null][];
}

export const updateOf = <Parts, Row>(
  parts: z.ZodType<Partial<Parts>>,
  row: z.ZodType<Row>,
): z.ZodType<Update<Parts, Row>> =>
  z.object({
    type: z.literal('update'),
    isWhole: z.boolean(),
    parts,
    rows: z.array(z.tuple([z.string(), row.nullable()])),
  });

/** The page has loaded, and holds nothing. */
export const ready = z.object({ type: z.literal('ready') });

/** A link in a member's text, such as `src/cli.js:12`. */
export const openFile = z.object({
  type: z.literal('open-file'),
  team: z.string(),
  member: z.string().optional(),
  address: z.string().max(4096),
});

/** A name, with the number of its colour if it is a member's. */
export const person = z.object({ name: z.string(), color: z.int().optional() });

/** A long list. Its rows are keyed by index, and a row keeps its index for as long as the list keeps its id. */
export const list = z.object({ id: z.string(), count: z.int() });

const MAX_ROWS = 500;

/** The rows of a list that the page wants, and which of them it wants in full. */
export const stretch = z
  .object({ list: z.string(), from: z.int().min(0), to: z.int(), unfolded: z.array(z.int()) })
  .refine(({ from, to }) => to - from <= MAX_ROWS, `A page may hold ${MAX_ROWS} rows`);

export type List = z.infer<typeof list>;
export type OpenFile = z.infer<typeof openFile>;
export type Person = z.infer<typeof person>;
export type Stretch = z.infer<typeof stretch>;
