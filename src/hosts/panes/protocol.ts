// What passes between the extension host and a launcher: one file, and then lines of JSON on a private socket.
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { parseJson } from '../agent/parse-json';

const variables = z.record(z.string(), z.string());

/** The launcher deletes this file as it reads it. A terminal that the editor revives finds none, and starts nothing. */
export const launchFile = (folder: string, id: string): string => join(folder, `launch-${id}.json`);

export const Launch = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: variables,
  cwd: z.string(),
  temporary: z.string().optional(),
  /** Where the launcher listens, for later windows. */
  address: z.string(),
  /** Where the window that opened the pane waits for the launcher's call. */
  opener: z.string(),
});
export type Launch = z.infer<typeof Launch>;

/** The variables by which each multiplexer tells a program which pane it is in. */
export const PANE_VARIABLES = [
  'TMUX',
  'TMUX_PANE',
  'ZELLIJ_SESSION_NAME',
  'ZELLIJ_PANE_ID',
  'WEZTERM_UNIX_SOCKET',
  'WEZTERM_PANE',
  'ITERM_SESSION_ID',
];

const pid = z.int().min(2);

const Whereabouts = z.object({ launcherPid: pid, terminalPid: pid, env: variables });
export type Whereabouts = z.infer<typeof Whereabouts>;

/** The launcher sends all of it on each new connection, and again when the agent ends. */
export const Report = z.object({
  whereabouts: Whereabouts,
  agentPid: pid.optional(),
  ending: z
    .discriminatedUnion('kind', [
      z.object({ kind: z.literal('closed') }),
      z.object({ kind: z.literal('exited'), code: z.int() }),
      z.object({ kind: z.literal('killed'), signal: z.string() }),
      z.object({ kind: z.literal('unstarted'), error: z.string() }),
    ])
    .optional(),
});
export type Report = z.infer<typeof Report>;

export const Order = z.literal('close');

export function send(socket: Socket, message: Report | z.infer<typeof Order>): void {
  socket.write(`${JSON.stringify(message)}\n`);
}

/** Skips what it cannot read. Errors are dropped, because the socket's `close` follows each. */
export function receive<T>(socket: Socket, schema: z.ZodType<T>, onMessage: (message: T) => void): void {
  socket.on('error', () => undefined);
  createInterface({ input: socket })
    .on('error', () => undefined)
    .on('line', (line) => {
      const message = parseJson(schema, line);
      if (message !== undefined) onMessage(message);
    });
}
