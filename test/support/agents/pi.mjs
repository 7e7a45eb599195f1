// Points pi at the scripted model server, from a scratch home.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Gives the entry for `muster.agents`. The models are `scripted/first`, which is the default, and `scripted/second`. */
export function setUp({ home, root, url, trusted = true, loggedIn = true }) {
  const folder = join(home, '.pi/agent');
  const provider = {
    baseUrl: `${url}/v1`,
    api: 'openai-completions',
    apiKey: loggedIn ? 'dummy' : undefined,
    models: ['first', 'second'].map((id) => ({ id, reasoning: true })),
  };
  const files = {
    'models.json': { providers: { scripted: provider } },
    'settings.json': { defaultProvider: 'scripted', defaultModel: 'first', retry: { enabled: false } },
    'trust.json': trusted ? { [root]: true } : {},
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));
  return {
    command: 'pi',
    args: [],
    env: {
      HOME: home,
      PI_CODING_AGENT_DIR: folder,
      PI_OFFLINE: '1',
      PI_SKIP_VERSION_CHECK: '1',
      PI_TELEMETRY: '0',
      AWS_EC2_METADATA_DISABLED: 'true',
      METADATA_SERVER_DETECTION: 'none',
    },
  };
}
