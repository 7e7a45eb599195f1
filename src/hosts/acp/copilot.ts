import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { TEAM_SERVER } from '../agent/team-server';
import type { Dialect, Tokens } from './dialect';

/** The search tool's name depends on the model. */
const READING_TOOLS = ['view', 'glob', 'grep', 'rg'];

/** Returns a folder for COPILOT_CUSTOM_INSTRUCTIONS_DIRS. */
async function writeInstructions(folder: string, prompt: string): Promise<string> {
  const role = join(folder, 'role');
  const instructions = join(role, '.github', 'instructions');
  await mkdir(instructions, { recursive: true });
  await writeFile(join(instructions, 'muster.instructions.md'), `---\napplyTo: "**"\n---\n${prompt}`);
  return role;
}

const tokens = z.number().default(0);
/** Copilot's input count includes the cached tokens. */
const SessionTokens = z.object({
  usage: z.object({ inputTokens: tokens, outputTokens: tokens, cachedReadTokens: tokens, cachedWriteTokens: tokens }),
});

function usageIn(answer: unknown): Tokens[] {
  const usage = SessionTokens.safeParse(answer).data?.usage;
  if (!usage) return [];
  const {
    inputTokens: input,
    outputTokens: output,
    cachedReadTokens: cacheRead,
    cachedWriteTokens: cacheWrite,
  } = usage;
  return [{ input, output, cacheRead, cacheWrite }];
}

export const copilot: Dialect = {
  requirement: {
    title: 'Copilot CLI',
    install: 'npm install -g @github/copilot',
    oldest: '1.0.92',
    olderFault:
      'Release 1.0.83 does not ask before it runs a command that only redirects output to a file, and other old releases may do the same.',
    enforcement: { options: ['--allow-tool', '--deny-tool', '--available-tools'] },
  },
  logIn: 'run "copilot login" in a terminal',
  admit: () => ({ thinkingApplied: true }),
  usage: { of: 'session', read: usageIn },

  async launch({ member, folder, prompt }, program) {
    // Its permission requests name a tool without its server, so only Copilot can tell which tools are the team's.
    const args = ['--acp', '--no-ask-user', `--allow-tool=${TEAM_SERVER}`];
    if (member.model) args.push(`--model=${member.model}`);
    if (member.thinking) args.push(`--reasoning-effort=${member.thinking === 'off' ? 'none' : member.thinking}`);
    if (member.readOnly)
      args.push('--deny-tool=shell', '--deny-tool=write', '--available-tools', ...READING_TOOLS, TEAM_SERVER);

    // The variable is a comma-separated list, so it cannot hold a path with a comma.
    const hasRole = !folder.includes(',') && !program.args.includes('--no-custom-instructions');
    const folders = [
      program.env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS ?? process.env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS,
      hasRole && (await writeInstructions(folder, prompt)),
    ];
    const env = {
      // With the user's own provider, older releases prefer this variable to --model.
      ...(member.model !== undefined && { COPILOT_MODEL: member.model }),
      COPILOT_ALLOW_ALL: 'false',
      COPILOT_CUSTOM_INSTRUCTIONS_DIRS: folders.filter(Boolean).join(','),
    };
    return { args, env, hasRole, choices: { permissions: 'off' } };
  },

  /** A model's text arrives a few words at a time, but Copilot's own notices arrive as one chunk. */
  failureIn: (lastChunk) => /^Error: (\S[^]*)/.exec(lastChunk)?.[1],
};
