import { existsSync, readdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ExpectedError } from '../../expected-error';
import { TEAM_SERVER } from '../agent/team-server';
import type { Dialect } from './dialect';
import { explain } from './errors';

const READING_TOOLS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search', 'google_web_search'];

/**
 * The higher priority wins, and a denied tool is not offered to the model.
 * A rule for one MCP server does not match when a call is made, so Muster tells the team's calls from others.
 */
const READ_ONLY_POLICY = `
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ${JSON.stringify(READING_TOOLS)}
decision = "allow"
priority = 999

[[rule]]
toolName = "mcp_*"
decision = "ask_user"
priority = 999
`;

const SYSTEM_POLICIES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/GeminiCli/policies',
  win32: 'C:\\ProgramData\\gemini-cli\\policies',
};

/** Gemini ignores `--admin-policy` on a machine that has policies of its own. */
function demandNoSystemPolicies(): void {
  const folder = SYSTEM_POLICIES[process.platform] ?? '/etc/gemini-cli/policies';
  if (existsSync(folder) && readdirSync(folder).some((file) => file.endsWith('.toml')))
    throw new ExpectedError(
      `Gemini CLI cannot be made read-only, because the policies in ${folder} override Muster's. Use another host.`,
    );
}

async function writeReadOnlyPolicy(folder: string): Promise<string> {
  demandNoSystemPolicies();
  const file = join(folder, 'read-only.toml');
  if (file.includes(','))
    throw new ExpectedError(
      `Gemini CLI cannot be made read-only, because it takes the comma in ${file} for a separator. Use another host.`,
    );
  await writeFile(file, READ_ONLY_POLICY);
  return file;
}

export const gemini: Dialect = {
  requirement: { title: 'Gemini CLI', install: 'npm install -g @google/gemini-cli', oldest: '0.72.0' },
  logIn: 'run "gemini" in a terminal',

  admit({ readOnly }) {
    if (readOnly) demandNoSystemPolicies();
    return { thinkingApplied: false };
  },

  async launch({ member, folder }) {
    const args = ['--acp', '--approval-mode=default'];
    if (member.model) args.push(`--model=${member.model}`);
    if (member.readOnly)
      args.push(`--admin-policy=${await writeReadOnlyPolicy(folder)}`, `--allowed-mcp-server-names=${TEAM_SERVER}`);
    return { args, env: {} };
  },

  /** In an untrusted folder Gemini drops every MCP server without a word. Its refusal of this mode is the only sign. */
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
