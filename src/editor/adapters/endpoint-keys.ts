import type * as vscode from 'vscode';
import { keyFromVariable } from '../../app/surroundings';
import type { Endpoint } from '../../models/endpoints/endpoint';

/**
 * The secret's name includes the server's origin, so a key is never sent to a different server after the address
 * changes.
 */
export const secretName = (name: string, { url }: Pick<Endpoint, 'url'>): string =>
  `endpoint ${name} ${new URL(url).origin}`;

export const keyOf = async (
  secrets: vscode.SecretStorage,
  name: string,
  endpoint: Endpoint,
): Promise<string | undefined> =>
  endpoint.keyVariable ? keyFromVariable(endpoint) : secrets.get(secretName(name, endpoint));
