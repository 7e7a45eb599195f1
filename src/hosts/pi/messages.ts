// The messages between the driver and the extension inside pi. The extension keeps one request open at the gateway. Its
// body is a report of pi's whole state, and a change of state replaces the request. The driver answers when it has an
// order that the report does not show as heard. So either side can lose a message or restart, and the next report
// brings them back in step.
import * as z from 'zod';

export const HOOK = 'pi';
/**
 * The variable that holds the briefing's path. The token is in that file, because pi passes its variables on to every
 * command.
 */
export const BRIEFING_VARIABLE = 'MUSTER_PI_BRIEFING';

export const Briefing = z.object({
  gateway: z.object({ url: z.string(), token: z.string() }),
  prompt: z.string(),
  permissions: z.enum(['ask', 'edit', 'auto']),
  readOnly: z.boolean(),
  worktree: z.string().optional(),
  /** The limits on reading, if the member is sandboxed. */
  sandbox: z.object({ hidden: z.array(z.string()), readable: z.array(z.string()) }).optional(),
});
export type Briefing = z.infer<typeof Briefing>;

const Ending = z.object({
  id: z.string(),
  kind: z.enum(['idle', 'interrupted', 'limited', 'failed']),
  /** The closing text, or the error. */
  text: z.string(),
});
export type Ending = z.infer<typeof Ending>;

/** With `isHeld`, pi does no work until the driver has admitted the prompt. */
const Typed = z.object({ id: z.string(), text: z.string(), isHeld: z.boolean() });
export type Typed = z.infer<typeof Typed>;

export const Report = z.object({
  /** Grows with each report, since a replaced request can arrive after its successor. */
  at: z.number(),
  /** Absent until pi has started. */
  session: z.string().optional(),
  inTurn: z.boolean(),
  activity: z.string().optional(),
  dialog: z.string().optional(),
  /** How the last turn ended, or why there can be none. */
  ending: Ending.optional(),
  /** What the user has typed, until the driver has admitted it. */
  typed: z.array(Typed).optional(),
  /** The last order that arrived. */
  heard: z.string().optional(),
  /** The last order whose mail is in pi's conversation. */
  took: z.string().optional(),
});
export type Report = z.infer<typeof Report>;
export type State = Omit<Report, 'at'>;

/** Each order withdraws the one before it. */
export const Order = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('mail'), id: z.string(), text: z.string() }),
  z.object({ kind: z.literal('interrupt'), id: z.string() }),
  z.object({ kind: z.literal('none'), id: z.string() }),
]);
export type Order = z.infer<typeof Order>;

const Admission = z.object({ id: z.string(), briefing: z.string().optional() });
export type Admission = z.infer<typeof Admission>;

/** The driver also answers when it has admitted one of the report's prompts. */
export const Answer = z.intersection(Order, z.object({ admitted: z.array(Admission).default([]) }));
export type Answer = z.infer<typeof Answer>;
