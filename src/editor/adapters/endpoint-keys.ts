import type * as vscode from 'vscode';
import type { Endpoint } from '../../models/endpoints/endpoint';

/** A key is stored under its server, so a changed address is never sent the old one's. */
export const secretName = (name: string, { url }: Pick<Endpoint, 'url'>): string =>
  `endpoint ${name} ${new URL(url).origin}`;

export const keyOf = async (
  secrets: vscode.SecretStorage,
  name: string,
  endpoint: Endpoint,
): Promise<string | undefined> =>
  endpoint.keyVariable ? process.env[endpoint.keyVariable]?.trim() : secrets.get(secretName(name, endpoint));
