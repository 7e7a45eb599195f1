// What the driver and the pane's program (codex.program.ts) tell each other.
import * as z from 'zod';

/** The variable that holds the gateway's token, for the app-server and the pane's program. */
export const GATEWAY_TOKEN = 'MUSTER_GATEWAY_TOKEN';
/**
 * The variable that holds the app-server's token. Only the terminal interface gets it, because a command could use it
 * to approve itself.
 */
export const SERVER_TOKEN = 'MUSTER_CODEX_TOKEN';

export const Launch = z.object({
  command: z.string(),
  serverArgs: z.array(z.string()),
  gatewayUrl: z.string(),
});
export type Launch = z.infer<typeof Launch>;

/** The hook that is told of a `TurnAhead`, and answers when that turn may start. */
export const TURN_HOOK = 'turn';
export const TurnAhead = z.object({ threadId: z.string() });

/** The hook that is told of the `Outcome`. */
export const STARTED_HOOK = 'started';

/** How the app-server's start went. The interface is to connect to `relay`. */
export const Outcome = z.union([
  z.object({ address: z.string(), relay: z.string().optional() }),
  z.object({ problem: z.string() }),
]);
export type Outcome = z.infer<typeof Outcome>;

/** The hook's answer. It has no arguments if the window is closing, or the member has failed and its pane will close. */
export const GoAhead = z.object({ terminalArgs: z.array(z.string()).optional() });
export type GoAhead = z.infer<typeof GoAhead>;
