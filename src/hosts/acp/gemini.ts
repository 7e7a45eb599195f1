import { existsSync, readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ExpectedError } from '../../expected-error';
import * as z from 'zod';
import { system } from '../../platform/traits';
import { isOlder } from '../agent/cli';
import { TEAM_SERVER } from '../agent/team-server';
import type { Dialect, Tokens } from './dialect';
import { explain } from './errors';

const READING_TOOLS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search', 'google_web_search'];

/**
 * The higher priority wins, and a denied tool is not offered to the model.
 * Muster tells the team's calls from others by their requests for permission.
 */
const READ_ONLY_POLICY = `
[[rule]]
toolName = "*"
decision = "deny"
priority = 997

[[rule]]
toolName = ${JSON.stringify(READING_TOOLS)}
decision = "allow"
priority = 999

[[rule]]
toolName = "mcp_*"
decision = "ask_user"
priority = 998
`;

/** Older releases do not say which server a request for permission is about, so the team's tools must not ask. */
const NAMES_SERVER_SINCE = '0.72.0';

/** A rule for a whole MCP server does not match when a call is made, so this names each tool. */
const allowing = (teamTools: string[]): string => `
[[rule]]
toolName = ${JSON.stringify(teamTools.map((name) => `mcp_${TEAM_SERVER}_${name}`))}
decision = "allow"
priority = 999
`;

/** Gemini ignores `--admin-policy` on a machine that has policies of its own. */
function demandNoSystemPolicies(): void {
  const folder = system.geminiPolicies;
  if (existsSync(folder) && readdirSync(folder).some((file) => file.endsWith('.toml')))
    throw new ExpectedError(
      `Gemini CLI cannot be made read-only, because the policies in ${folder} override Muster's. Use another host.`,
    );
}

async function writePolicy(folder: string, policy: string): Promise<string> {
  const file = join(folder, 'policy.toml');
  if (file.includes(','))
    throw new ExpectedError(
      `Gemini CLI cannot be given Muster's rules, because it takes the comma in ${file} for a separator. Use another host.`,
    );
  await writeFile(file, policy);
  return file;
}

const tokenCount = z.object({ input_tokens: z.number(), output_tokens: z.number() });
const TurnUsage = z.object({
  usage: z
    .object({ inputTokens: z.number(), cachedReadTokens: z.number().default(0), thoughtTokens: z.number().default(0) })
    .optional(),
  _meta: z.object({
    quota: z.object({ model_usage: z.array(z.object({ model: z.string(), token_count: tokenCount })) }),
  }),
});

/** Cached tokens and thoughts are given only for the whole turn, and are shared out among its models by their input. */
function usageIn(answer: unknown): Tokens[] {
  const { usage, _meta } = TurnUsage.safeParse(answer).data ?? {};
  return (_meta?.quota.model_usage ?? []).map(({ model, token_count: { input_tokens: input, output_tokens } }) => {
    const shareOf = (tokens = 0): number => (usage?.inputTokens ? Math.round((tokens * input) / usage.inputTokens) : 0);
    return {
      model,
      input,
      output: output_tokens + shareOf(usage?.thoughtTokens),
      cacheRead: shareOf(usage?.cachedReadTokens),
    };
  });
}

export const gemini: Dialect = {
  requirement: {
    title: 'Gemini CLI',
    install: 'npm install -g @google/gemini-cli',
    oldest: '0.61.0',
    enforcement: { options: ['--approval-mode', '--admin-policy', '--allowed-mcp-server-names'] },
  },
  logIn: 'run "gemini" in a terminal',
  hasListPrices: true,
  usage: { of: 'turn', read: usageIn },
  forgetsCancelledTurn: true,

  admit({ readOnly }) {
    if (readOnly) demandNoSystemPolicies();
    return { thinkingApplied: false };
  },

  async launch(seat, _, versionOf) {
    const { member, folder } = seat;
    const args = ['--acp', '--approval-mode=default'];
    if (member.model) args.push(`--model=${member.model}`);
    if (member.readOnly) args.push(`--allowed-mcp-server-names=${TEAM_SERVER}`);
    const isOld = isOlder((await versionOf()) ?? NAMES_SERVER_SINCE, NAMES_SERVER_SINCE);
    const policy = (member.readOnly ? READ_ONLY_POLICY : '') + (isOld ? allowing(seat.toolNames()) : '');
    if (policy) args.push(`--admin-policy=${await writePolicy(folder, policy)}`);
    return { args, env: {} };
  },

  /** In an untrusted folder, Gemini silently drops every MCP server. The only sign is that it refuses this mode. */
  async prepare(modes, { cwd }) {
    await modes.set('autoEdit').catch((error: unknown) => {
      if (!explain(error).includes('untrusted')) return;
      throw new ExpectedError(
        `It does not trust ${cwd}, and so would have no team tools. Run "gemini" there once and trust the folder or its parent, or add --skip-trust to its args in muster.agents.`,
      );
    });
    await modes.set('default');
  },
};
