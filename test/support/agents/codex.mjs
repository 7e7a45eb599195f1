// Points Codex at the scripted model server, from a scratch home.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Gives the entry for `muster.agents`. Any model name will do; the default is `scripted`. Its shell tool is
 * `exec_command { cmd }`. `settings` are more lines for the top of its config.toml.
 */
export function setUp({ home, root, url, trusted = true, loggedIn = true, settings = [] }) {
  const [folder, temporary] = [join(home, '.codex'), join(home, 'tmp')];
  const lines = [
    ...settings,
    'model = "scripted"',
    'model_provider = "scripted"',
    'check_for_update_on_startup = false',
    'analytics.enabled = false',
    'feedback.enabled = false',
    'features = { plugins = false, apps = false, daemon_updates = false }',
    // Codex would add the last of these by itself, at its first start.
    'tui = { animations = false, show_tooltips = false, screen_reader_detection_done = true }',
    '[model_providers.scripted]',
    'name = "Scripted"',
    `base_url = "${url}/v1"`,
    'wire_api = "responses"',
    'request_max_retries = 0',
    'stream_max_retries = 0',
    loggedIn ? 'env_key = "SCRIPTED_KEY"' : 'requires_openai_auth = true',
    ...(trusted ? [`[projects.${JSON.stringify(root)}]`, 'trust_level = "trusted"'] : []),
  ];
  for (const path of [folder, temporary]) mkdirSync(path, { recursive: true });
  writeFileSync(join(folder, 'config.toml'), `${lines.join('\n')}\n`);
  return {
    command: 'codex',
    args: [],
    env: {
      HOME: home,
      CODEX_HOME: folder,
      // Codex sets up none of its helper programs in a home that is inside the temporary folder.
      TMPDIR: temporary,
      SCRIPTED_KEY: 'dummy',
      // Whatever it would still fetch goes to the model server, which is no proxy.
      HTTPS_PROXY: url,
      NO_PROXY: '127.0.0.1',
      AWS_EC2_METADATA_DISABLED: 'true',
      METADATA_SERVER_DETECTION: 'none',
    },
  };
}
