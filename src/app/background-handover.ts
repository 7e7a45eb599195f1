// What passes between a process that hands a team over and the detached one that takes it: one line of JSON each way.
import * as z from 'zod';

/** It goes to the detached process's standard input, because it holds keys. */
export const handover = z.object({
  team: z.string(),
  folder: z.string(),
  /** In the place of `XDG_STATE_HOME`. */
  stateHome: z.string(),
  worktreeFolder: z.string(),
  /** As they were written, by key. */
  settings: z.record(z.string(), z.object({ user: z.unknown().optional(), repository: z.unknown().optional() })),
  /** By endpoint. */
  keys: z.record(z.string(), z.string()),
});
export type Handover = z.infer<typeof handover>;

/** It comes on standard output, once the team is claimed or cannot be. */
export const receipt = z.object({ problem: z.string().optional(), internal: z.literal(true).optional() });
export type Receipt = z.infer<typeof receipt>;

/** In the team's folder. */
export const BACKGROUND_LOG = 'background.log';
