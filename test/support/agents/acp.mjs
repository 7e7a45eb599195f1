// Points the ACP agents at the scripted model server, from a scratch home. Each `setUp` gives an entry for `muster.agents`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const OFFLINE = { AWS_EC2_METADATA_DISABLED: 'true', METADATA_SERVER_DETECTION: 'none' };

function writeJson(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(content));
}

/** `ownServer` is `{ command, args }`: an MCP server that the user has configured, named `own`. */
export const gemini = {
  setUp({ home, root, url, trusted = true, loggedIn = true, ownServer }) {
    writeJson(join(home, '.gemini/settings.json'), {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      // By default, Gemini CLI asks a model which model to use.
      model: { name: 'gemini-2.5-flash' },
      security: { auth: { selectedType: 'gemini-api-key' } },
      mcpServers: { own: ownServer },
    });
    writeJson(join(home, '.gemini/trustedFolders.json'), trusted ? { [root]: 'TRUST_FOLDER' } : {});
    return {
      command: 'gemini',
      args: [],
      env: { ...OFFLINE, HOME: home, GOOGLE_GEMINI_BASE_URL: url, ...(loggedIn && { GEMINI_API_KEY: 'dummy' }) },
    };
  },
};

export const copilot = {
  setUp({ home, url, ownServer }) {
    if (ownServer)
      writeJson(join(home, '.copilot/mcp-config.json'), { mcpServers: { own: { ...ownServer, tools: ['*'] } } });
    return {
      command: 'copilot',
      args: [],
      env: {
        ...OFFLINE,
        HOME: home,
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy',
        COPILOT_MODEL: 'first',
      },
    };
  },
};

/** The models are `scripted/first`, which is the default, and `scripted/second`, which can think. */
export const opencode = {
  setUp({ home, url, ownServer }) {
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
      models: { first: {}, second: { reasoning: true } },
    };
    writeJson(join(home, '.config/opencode/opencode.json'), {
      // opencode would add this to a file that lacks it.
      $schema: 'https://opencode.ai/config.json',
      mcp: { own: ownServer && { type: 'local', command: [ownServer.command, ...ownServer.args] } },
    });
    const off = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'SHARE'];
    return {
      command: 'opencode',
      args: [],
      env: {
        ...OFFLINE,
        ...Object.fromEntries(off.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
        HOME: home,
        npm_config_offline: 'true',
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          model: 'scripted/first',
          enabled_providers: ['scripted'],
          provider: { scripted },
        }),
      },
    };
  },
};
