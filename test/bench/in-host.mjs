// The steps of editor.mjs that run inside the extension host, on Muster's exported API.
import { statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { lastLineIn, openBareFile } from './bare.mjs';
import { createCrew, sender, storeMail } from './crew.mjs';
import { inTurn, median, quantile, sum, timed } from './timing.mjs';

/** Enough for each view to be refreshed many times. */
const SENDS = 10_000;

export async function loadedScripts({ vscode, muster, require }) {
  await muster.teams();
  const { extensionPath } = vscode.extensions.getExtension('muster.muster');
  const files = Object.keys(require.cache).filter((file) => file.startsWith(extensionPath));
  if (files.length === 0) throw new Error('No script of Muster is loaded.');
  return { names: files.map((file) => basename(file)), bytes: sum(files.map((file) => statSync(file).size)) };
}

export async function storeHistory({ muster: { callTool } }, size) {
  await createCrew(callTool);
  await storeMail(callTool, size);
}

/** `folder` is the server's. Times are in milliseconds. */
export async function measureSend({ muster }, folder) {
  const index = join(folder, 'data/User/globalStorage/muster.muster/workspaces');
  const { teams } = JSON.parse(await readFile(join(index, (await readdir(index))[0]), 'utf8'));
  const send = sender(muster.callTool);
  await send();
  const line = await lastLineIn(teams);
  const file = await openBareFile(join(folder, 'bare'));
  const times = await inTurn(SENDS, { bare: timed(() => file.appendAndSync(line)), send: timed(send) });
  await file.close();
  const summary = (samples) => ({ median: median(samples), slow: quantile(samples, 0.99) });
  return { bare: summary(times.bare), send: summary(times.send) };
}
