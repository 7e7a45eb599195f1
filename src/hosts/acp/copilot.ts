import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { TEAM_SERVER } from '../agent/team-server';
import type { Dialect } from './dialect';

/** The search tool's name depends on the model. */
const READING_TOOLS = ['view', 'glob', 'grep', 'rg'];

/** Gives a folder for COPILOT_CUSTOM_INSTRUCTIONS_DIRS. */
async function writeInstructions(folder: string, prompt: string): Promise<string> {
  const role = join(folder, 'role');
  const instructions = join(role, '.github', 'instructions');
  await mkdir(instructions, { recursive: true });
  await writeFile(join(instructions, 'muster.instructions.md'), `---\napplyTo: "**"\n---\n${prompt}`);
  return role;
}

export const copilot: Dialect = {
  requirement: { title: 'Copilot CLI', install: 'npm install -g @github/copilot', oldest: '1.0.102' },
  logIn: 'run "copilot login" in a terminal',
  admit: () => ({ thinkingApplied: true }),

  async launch({ member, folder, prompt }, program) {
    // Its permission requests name a tool without its server, so only Copilot can tell which tools are the team's.
    const args = ['--acp', '--no-ask-user', `--allow-tool=${TEAM_SERVER}`];
    if (member.model) args.push(`--model=${member.model}`);
    if (member.thinking) args.push(`--reasoning-effort=${member.thinking === 'off' ? 'none' : member.thinking}`);
    if (member.readOnly)
      args.push('--deny-tool=shell', '--deny-tool=write', '--available-tools', ...READING_TOOLS, TEAM_SERVER);

    // The variable is a list with commas.
    const hasRole = !folder.includes(',') && !program.args.includes('--no-custom-instructions');
    const folders = [
      program.env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS ?? process.env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS,
      hasRole && (await writeInstructions(folder, prompt)),
    ];
    const env = { COPILOT_ALLOW_ALL: 'false', COPILOT_CUSTOM_INSTRUCTIONS_DIRS: folders.filter(Boolean).join(',') };
    return { args, env, hasRole, choices: { permissions: 'off' } };
  },

  /** A model's own text comes a few words at a time, and Copilot's notices come whole. */
  failureIn: (lastChunk) => /^Error: (\S[^]*)/.exec(lastChunk)?.[1],
};
