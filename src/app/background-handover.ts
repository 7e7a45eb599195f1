// The messages between a process that hands a team over and the detached process that takes it. Each sends one line of
// JSON.
import * as z from 'zod';

/** The handover holds API keys, so it is sent to the detached process's standard input. */
export const handover = z.object({
  team: z.string(),
  folder: z.string(),
  /** Used instead of `XDG_STATE_HOME`. */
  stateHome: z.string(),
  worktreeFolder: z.string(),
  /** The settings as they were written, by key. */
  settings: z.record(z.string(), z.object({ user: z.unknown().optional(), repository: z.unknown().optional() })),
  /** API keys, by endpoint name. */
  keys: z.record(z.string(), z.string()),
});
export type Handover = z.infer<typeof handover>;

/** The detached process writes this to standard output once it has claimed the team, or has failed to. */
export const receipt = z.object({ problem: z.string().optional(), internal: z.literal(true).optional() });
export type Receipt = z.infer<typeof receipt>;

/** The name of the log file in the team's folder. */
export const BACKGROUND_LOG = 'background.log';
