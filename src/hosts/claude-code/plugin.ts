// A plugin for one session, which submits what the user writes in Muster as their prompt. No hook of the settings can.
// Where Claude Code loads no code from plugins, nobody takes those prompts, and they go in as other mail does.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Program } from '../../engine/ports/agent';

/** It has no Node, so the waiting is left to `waiter`, which prints each prompt as a line of JSON. */
const moduleOf = ({ command, args }: Program): string => `export function register(on) {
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

/** Gives the folder for `--plugin-dir`. */
export async function writePlugin(memberFolder: string, waiter: Program): Promise<string> {
  const folder = join(memberFolder, 'claude-plugin');
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'muster', description: 'Submits what you write in Muster.' }),
    'hooks/hooks.json': JSON.stringify({ hooks: {}, modules: ['./prompts.js'] }),
    'hooks/prompts.js': moduleOf(waiter),
  };
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: 0o600 });
  }
  return folder;
}
