// Points Claude Code at the scripted model server, from a scratch home.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Gives the entry for `muster.agents`. `mcpServers` are the user's own. Trust in `root` covers the folders in it. */
export function setUp({ home, root, url, trusted = true, loggedIn = true, mcpServers = {} }) {
  const folder = join(home, '.claude');
  const projects = trusted ? { [root]: { hasTrustDialogAccepted: true } } : {};
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, '.claude.json'), JSON.stringify({ hasCompletedOnboarding: true, projects, mcpServers }));
  writeFileSync(join(folder, 'settings.json'), JSON.stringify({ promptSuggestionEnabled: false }));
  return {
    command: 'claude',
    args: [],
    env: {
      HOME: home,
      CLAUDE_CONFIG_DIR: folder,
      CLAUDE_CODE_TMPDIR: home,
      ANTHROPIC_BASE_URL: url,
      ...(loggedIn && { ANTHROPIC_AUTH_TOKEN: 'dummy' }),
      CLAUDE_CODE_MAX_RETRIES: '0',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      DISABLE_AUTOUPDATER: '1',
      AWS_EC2_METADATA_DISABLED: 'true',
      METADATA_SERVER_DETECTION: 'none',
    },
  };
}
