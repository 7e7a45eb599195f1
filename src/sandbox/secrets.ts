// The places and variables that hold keys and tokens.
import { join } from 'node:path';

const IN_HOME = [
  ...['.ssh', '.gnupg', '.password-store', '.pki', '.netrc', '.git-credentials', '.git-credential-cache'],
  ...['.aws', '.azure', '.kube', '.docker', '.oci', '.boto', '.s3cfg', '.vault-token', '.pulumi/credentials.json'],
  ...['.terraformrc', '.terraform.d/credentials.tfrc.json', '.fly', '.wrangler', '.databrickscfg', '.sentryclirc'],
  ...['.pgpass', '.my.cnf', '.pypirc', '.gem/credentials', '.cargo/credentials', '.cargo/credentials.toml'],
  ...['.composer/auth.json', '.huggingface', '.cache/huggingface/token', '.cache/huggingface/stored_tokens', '.kaggle'],
  ...['.claude', '.claude.json', '.codex', '.gemini', '.copilot', '.qwen'],
  ...['.bash_history', '.zsh_history', '.python_history', '.node_repl_history', '.psql_history', '.mysql_history'],
  ...['.mozilla', '.thunderbird', 'snap/firefox', 'snap/chromium', '.vscode-server/data', '.cursor-server/data'],
  ...['Library/Keychains', 'Library/Cookies', 'Library/Safari'],
];

/** Editors keep their extensions' secrets and storage there, and browsers their cookies. */
const APPLICATIONS = [
  ...['Code', 'Code - Insiders', 'Code - OSS', 'VSCodium', 'Cursor', 'Windsurf'],
  ...['google-chrome', 'Google/Chrome', 'chromium', 'BraveSoftware', 'microsoft-edge', 'Microsoft Edge', 'Firefox'],
];

const IN_CONFIG = [
  ...['gh', 'hub', 'glab-cli', 'git/credentials', 'github-copilot', 'gcloud', 'doctl', 'rclone', 'op', 'sops'],
  ...['containers/auth.json', 'composer/auth.json', 'pypoetry/auth.toml', 'pnpm/auth.ini', 'netlify', 'stripe'],
  ...['anthropic', 'goose/secrets.yaml', 'code-server', 'mozilla'],
];

const IN_DATA = [
  'keyrings',
  'kwalletd',
  'uv/credentials',
  'opencode/auth.json',
  'code-server/User',
  'fish/fish_history',
];

/** The rest of pi's folder has skills and programs that its members need. */
const OF_PI = ['auth.json', 'models.json'];

/** Each of these variables can move one of the places listed above. */
const NAMED_BY = [
  ...['GNUPGHOME', 'NETRC', 'DOCKER_CONFIG', 'KUBECONFIG', 'GH_CONFIG_DIR', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME'],
  ...[
    'AWS_SHARED_CREDENTIALS_FILE',
    'AWS_WEB_IDENTITY_TOKEN_FILE',
    'GOOGLE_APPLICATION_CREDENTIALS',
    'CLOUDSDK_CONFIG',
  ],
];

export const configHome = (home: string, env: NodeJS.ProcessEnv): string =>
  env.XDG_CONFIG_HOME || join(home, '.config');

export function secretPlaces(home: string, env: NodeJS.ProcessEnv): string[] {
  const under = (folder: string, names: string[]): string[] => names.map((name) => join(folder, name));
  return [
    ...under(home, IN_HOME),
    ...under(configHome(home, env), [...IN_CONFIG, ...APPLICATIONS]),
    ...under(join(home, 'Library/Application Support'), APPLICATIONS),
    ...under(env.XDG_DATA_HOME || join(home, '.local/share'), IN_DATA),
    ...(env.CARGO_HOME ? under(env.CARGO_HOME, ['credentials', 'credentials.toml']) : []),
    ...under(join(home, '.pi/agent'), OF_PI),
    ...(env.PI_CODING_AGENT_DIR
      ? under(
          env.PI_CODING_AGENT_DIR.replace(/^~(?=\/)/, () => home),
          OF_PI,
        )
      : []),
    ...NAMED_BY.flatMap((name) => env[name]?.split(':') ?? []).filter((path) => /^\/(?!dev\/)./.test(path)),
    '/run/secrets',
  ];
}

const SECRET_NAME =
  /TOKEN(?!IZER)|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|COOKIE|WEBHOOK|(API|ACCESS|PRIVATE)KEY|(^|[^A-Z])(KEYS?|AUTH|PASS|PAT|DSN|JWT)($|[^A-Z])|_PWD$|^(OP|BW)_SESSION/i;
/** This variable holds the name of a git setting, and is not a secret although its name contains KEY. */
const NO_SECRET_NAME = /^GIT_CONFIG_KEY_\d+$/;
const SECRET_VALUE = /PRIVATE KEY-----|\b(gh[pousr]_|github_pat_|glpat-|sk-|xox[a-z]-|AKIA)[\w-]{16,}/;
const LOGIN_IN_URL = /(?<=[a-z]:\/\/)([^\s/@:]*:[^\s/@]*|[^\s/@:]{20,})@/gi;

export const looksSecret = (name: string, value: string): boolean =>
  (SECRET_NAME.test(name) && !NO_SECRET_NAME.test(name)) || SECRET_VALUE.test(value);

/** Takes passwords and tokens out of the URLs in `text`, so that a mirror's address still serves. */
export const withoutLogins = (text: string): string => text.replace(LOGIN_IN_URL, '');

/**
 * Variables in `allowed` are kept unchanged. `withheld` names the variables that were left out or had a login removed.
 */
export function withoutSecrets(
  variables: NodeJS.ProcessEnv,
  allowed: string[] = [],
): { kept: Record<string, string>; withheld: string[] } {
  const kept: Record<string, string> = {};
  const withheld: string[] = [];
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) continue;
    if (allowed.includes(name)) kept[name] = value;
    else if (!looksSecret(name, withoutLogins(value))) kept[name] = withoutLogins(value);
    if (kept[name] !== value) withheld.push(name);
  }
  return { kept, withheld };
}
