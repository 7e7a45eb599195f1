// `muster skill`.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import text from '../../../skills/muster/SKILL.md?raw';
import { ignoreMissing } from '../../workspace/workspace';
import { confirm } from '../prompts';
import type { Session } from '../session';

/** Where each agent looks for the user's own skills. */
function places(): { agents: string; file: string }[] {
  const { CLAUDE_CONFIG_DIR: claude = '' } = process.env;
  return [
    { agents: 'Claude Code', folder: claude || join(homedir(), '.claude') },
    { agents: 'Codex and Copilot CLI', folder: join(homedir(), '.agents') },
  ].map(({ agents, folder }) => ({ agents, file: join(folder, 'skills', 'muster', 'SKILL.md') }));
}

export async function skill({ options, output }: Session): Promise<undefined> {
  const others: string[] = [];
  for (const { file } of places())
    if (((await readFile(file, 'utf8').catch(ignoreMissing)) ?? text) !== text) others.push(file);
  if (others.length > 0 && !options.yes)
    await confirm(
      `Another version of the skill, or one that you have edited, is in ${others.join(' and ')}.`,
      'Replace it?',
    );
  for (const { agents, file } of places()) {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
    output.print({ json: { type: 'skill', agents, file }, text: `Installed the skill for ${agents}: ${file}` });
  }
}
