// Reads and writes the user's `muster.endpoints` and `muster.prices` as they are written, including any invalid
// entries.
import * as vscode from 'vscode';
import * as z from 'zod';

type Setting = 'endpoints' | 'prices';

const configuration = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('muster');

const entries = z.record(z.string(), z.unknown()).catch({});
const text = z.string().optional().catch(undefined);
const writtenEndpoint = z
  .looseObject({ url: text, keyVariable: text, models: z.record(z.string(), entries).catch({}) })
  .catch({ url: undefined, keyVariable: undefined, models: {} });

export type WrittenEndpoint = z.infer<typeof writtenEndpoint>;

export const writtenEntries = (key: Setting): Record<string, unknown> =>
  entries.parse(configuration().inspect(key)?.globalValue);

export const writtenEndpoints = (): Record<string, WrittenEndpoint> =>
  z.record(z.string(), writtenEndpoint).parse(writtenEntries('endpoints'));

/** An entry that is `undefined` is removed. The others stay as the user wrote them. */
export async function changeSetting(key: Setting, changed: Record<string, unknown>): Promise<void> {
  const value: unknown = JSON.parse(JSON.stringify({ ...writtenEntries(key), ...changed }));
  await configuration().update(key, value, vscode.ConfigurationTarget.Global);
}
