import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import type { AgentSeat } from '../../engine/ports/agent';
import { ExpectedError } from '../../expected-error';
import { system } from '../../platform/traits';
import { TEAM_SERVER } from '../agent/team-server';
import type { Dialect, Tokens } from './dialect';
import { NO_OP } from './tool-call';

/** An agent's own rules outrank those at the top of any configuration file, so Muster defines one. */
const AGENT = 'muster';

/**
 * These patterns match more than the files that need approval, because Muster judges each request itself. `*` also
 * matches a slash.
 */
const MAY_GRANT_POWER = ['.*/*', '*/.*/*', '*.git', '.*.json', '*/.*.json', '*opencode.json*', '*.code-workspace'];

/**
 * opencode asks only about the programs that a command line names, so it would run `> file` without asking. This adds a
 * program to every line.
 */
const ALWAYS_ASK_PLUGIN = `export const AlwaysAsk = async () => ({
  'tool.execute.before': async ({ tool }, { args }) => {
    if (tool === 'bash') args.command = ${JSON.stringify(NO_OP)} + args.command;
  },
});
`;

const configSchema = z.looseObject({
  agent: z.looseObject({}).optional(),
  experimental: z.looseObject({}).optional(),
  instructions: z.array(z.string()).optional(),
  plugin: z.array(z.unknown()).optional(),
});

function givenConfig(content: string | undefined): z.infer<typeof configSchema> {
  try {
    return content ? configSchema.parse(JSON.parse(content)) : {};
  } catch {
    throw new ExpectedError(
      'Muster adds to OPENCODE_CONFIG_CONTENT, which must be a JSON object without comments. Correct it or unset it.',
    );
  }
}

/** The last rule that matches wins. Where none does, the user's own rules apply, and then opencode's, which allow all. */
function rulesFor({ member, permissions }: AgentSeat): Record<string, unknown> {
  const team = { [`${TEAM_SERVER}_*`]: 'allow' };
  if (member.readOnly) {
    const read = { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask' };
    return { '*': 'deny', read, glob: 'allow', grep: 'allow', list: 'allow', todowrite: 'allow', ...team };
  }
  return {
    // An MCP server's tools are named `server_tool`.
    ...(permissions !== 'auto' && { '*_*': 'ask', bash: 'ask', webfetch: 'ask' }),
    edit: permissions === 'ask' ? 'ask' : Object.fromEntries(MAY_GRANT_POWER.map((pattern) => [pattern, 'ask'])),
    // Its subagents follow other rules, and their permission requests never reach the client.
    task: 'deny',
    plan_enter: 'deny',
    plan_exit: 'deny',
    ...team,
  };
}

/** Gives the plugins to load. On Windows the shell may be one that lacks `true`. */
async function writePlugins({ member, permissions, folder }: AgentSeat): Promise<string[]> {
  if (member.readOnly || permissions === 'auto' || !system.hasPosixTools) return [];
  const file = join(folder, 'always-ask.mjs');
  await writeFile(file, ALWAYS_ASK_PLUGIN);
  return [pathToFileURL(file).href];
}

const LastRequest = z.object({ usage: z.object({ totalTokens: z.number(), outputTokens: z.number() }) });

function usageIn(answer: unknown): Tokens[] {
  const usage = LastRequest.safeParse(answer).data?.usage;
  return usage ? [{ input: usage.totalTokens - usage.outputTokens, output: usage.outputTokens }] : [];
}

export const opencode: Dialect = {
  requirement: {
    title: 'opencode',
    install: 'npm install -g opencode-ai',
    oldest: '1.18.29',
    enforcement: { since: '1.1.1' },
  },
  logIn: 'run "opencode auth login" in a terminal',
  admit: () => ({ thinkingApplied: true }),
  usage: { of: 'last request', read: usageIn },

  async launch(seat, program) {
    const given = givenConfig(program.env.OPENCODE_CONFIG_CONTENT ?? process.env.OPENCODE_CONFIG_CONTENT);
    const role = join(seat.folder, 'role.md');
    await writeFile(role, seat.prompt);
    const config = {
      ...given,
      agent: { ...given.agent, [AGENT]: { mode: 'primary', permission: rulesFor(seat) } },
      instructions: [...(given.instructions ?? []), role],
      plugin: [...(given.plugin ?? []), ...(await writePlugins(seat))],
      experimental: { ...given.experimental, continue_loop_on_deny: true },
    };
    const { model, thinking } = seat.member;
    return {
      args: ['acp'],
      // It also serves its whole interface over HTTP, to anyone on the machine unless there is a password.
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config), OPENCODE_SERVER_PASSWORD: randomUUID() },
      hasRole: true,
      choices: { mode: AGENT, model, thought_level: thinking === 'off' ? 'none' : thinking },
    };
  },
};
