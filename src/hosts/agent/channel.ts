// A member's address and token for the gateway. They are stored in the member's own folder, and never in the journal.
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Gateway, GatewayCaller } from '../../engine/ports/gateway';

const stored = z.object({ port: z.int(), token: z.string() });

export interface Channel {
  url: string;
  token: string;
  revoke(): void;
}

const fileIn = (folder: string): string => join(folder, 'channel.json');

const urlOf = (port: number): string => `http://127.0.0.1:${port}`;

/** The channel that was last opened for the member whose folder this is. */
export const storedChannel = (folder: string): Promise<{ url: string; port: number; token: string } | undefined> =>
  readFile(fileIn(folder), 'utf8')
    .then((text) => stored.parse(JSON.parse(text)))
    .then((channel) => ({ ...channel, url: urlOf(channel.port) }))
    .catch(() => undefined);

async function register(
  gateway: Gateway,
  team: string,
  gatewayCaller: GatewayCaller,
  token: string,
  wanted?: number,
): Promise<Channel & { port: number }> {
  const pass = await gateway.register({ team, token, gatewayCaller, port: wanted });
  return { port: pass.port, url: urlOf(pass.port), token, revoke: () => pass.revoke() };
}

export async function openChannel(
  gateway: Gateway,
  team: string,
  gatewayCaller: GatewayCaller,
  folder: string,
): Promise<Channel> {
  const channel = await register(gateway, team, gatewayCaller, randomBytes(32).toString('base64url'));
  await writeFile(fileIn(folder), JSON.stringify(stored.parse(channel)), { mode: 0o600 }).catch((error: unknown) => {
    channel.revoke();
    throw error;
  });
  return channel;
}

/** Reopens the channel of an agent that is still running. Returns `undefined` if the same address is not available. */
export async function reopenChannel(
  gateway: Gateway,
  team: string,
  gatewayCaller: GatewayCaller,
  folder: string,
): Promise<Channel | undefined> {
  const before = await storedChannel(folder);
  if (!before) return undefined;
  const channel = await register(gateway, team, gatewayCaller, before.token, before.port);
  if (channel.port === before.port) return channel;
  channel.revoke();
  return undefined;
}
