// A plugin for one session. It submits what the user writes in Muster as the user's own prompt, and records the cost
// that Claude Code reports. The hooks in the settings can do neither. If Claude Code loads no code from plugins, those
// prompts are delivered like other mail, and costs come from the price list.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { Program } from '../../engine/ports/agent';
import { parseJson } from '../agent/parse-json';
import { readIfThere } from './folder-files';

const spentFile = (memberFolder: string): string => join(memberFolder, 'claude-spent');

/**
 * The dollars spent since the process was launched. The value is up to date whenever the hook that ends a step runs.
 */
export const readSpent = (memberFolder: string): number | undefined =>
  parseJson(z.number().nonnegative(), readIfThere(spentFile(memberFolder)));

/**
 * The plugin's module cannot use Node's API, so it runs `waiter`, which waits for prompts and prints each as a line of
 * JSON.
 */
const moduleOf = ({ command, args }: Program, spentPath: string): string => `let sessionCost = 0;
let spent = 0;

// A session that is resumed comes with the cost of its past.
async function beginSession($, event, next) {
  sessionCost = (await $.session.usage()).cost?.usd ?? 0;
  return next(event);
}

async function endStep($, event, next) {
  const { cost } = await $.session.usage();
  if (cost) {
    spent += Math.max(cost.usd - sessionCost, 0);
    sessionCost = cost.usd;
    await $.fs.write(${JSON.stringify(spentPath)}, String(spent));
  }
  return next(event);
}

export function register(on) {
  on('classic.SessionStart', beginSession);
  on('classic.PostToolBatch', endStep);
  on('classic.Stop', endStep);
  on('session.start', async ($, event, next) => {
    const started = await next(event);
    void (async () => {
      let unread = '';
      for await (const { stream, text } of $.process.spawn({ argv: ${JSON.stringify([command, ...args])} })) {
        if (stream !== 'stdout') continue;
        const lines = (unread + text).split('\\n');
        unread = lines.pop();
        for (const line of lines) $.prompt.submit({ text: JSON.parse(line), asUser: true }).catch(() => {});
      }
    })().catch(() => {});
    return started;
  });
}
`;

/** Returns the folder for `--plugin-dir`. */
export async function writePlugin(memberFolder: string, waiter: Program): Promise<string> {
  const folder = join(memberFolder, 'claude-plugin');
  await rm(spentFile(memberFolder), { force: true });
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'muster', description: 'Connects this session to Muster.' }),
    'hooks/hooks.json': JSON.stringify({ hooks: {}, modules: ['./prompts.js'] }),
    'hooks/prompts.js': moduleOf(waiter, spentFile(memberFolder)),
  };
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: 0o600 });
  }
  return folder;
}
