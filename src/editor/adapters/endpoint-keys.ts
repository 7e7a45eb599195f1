import type * as vscode from 'vscode';
import { keyFromVariable } from '../../app/surroundings';
import type { Endpoint } from '../../models/endpoints/endpoint';

/** A key is stored under its server, so a changed address is never sent the old one's. */
export const secretName = (name: string, { url }: Pick<Endpoint, 'url'>): string =>
  `endpoint ${name} ${new URL(url).origin}`;

export const keyOf = async (
  secrets: vscode.SecretStorage,
  name: string,
  endpoint: Endpoint,
): Promise<string | undefined> =>
  endpoint.keyVariable ? keyFromVariable(endpoint) : secrets.get(secretName(name, endpoint));
