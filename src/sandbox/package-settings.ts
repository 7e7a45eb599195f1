// The user's own settings of package managers. They name the mirrors that a command needs, but may also hold tokens,
// and a proxy that cannot be reached from inside the sandbox.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { configHome, withoutLogins } from './secrets';

const TOKEN_LINE = /^(?![ \t]*[#;]).*(_auth|password|token|npmAuthIdent)\w*["']?[ \t]*[=:> ].*$/gim;
const PROXY_LINE = /^[ \t]*(?:https?[-_])?proxy[ \t]*=[ \t]*["']?([^\s"']*).*$/gim;

export interface SettingsFile {
  path: string;
  /** The environment variable that makes the package manager read another file instead of this one. */
  variable?: string;
  text: string;
}

function placesOf(home: string, env: NodeJS.ProcessEnv): Omit<SettingsFile, 'text'>[] {
  const config = configHome(home, env);
  const pip = [join(home, '.pip/pip.conf'), join(config, 'pip/pip.conf'), env.PIP_CONFIG_FILE ?? []].flat();
  const others = ['.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.m2/settings.xml', '.gradle/gradle.properties'];
  return [
    {
      path: env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(home, '.npmrc'),
      variable: 'npm_config_userconfig',
    },
    ...pip.map((path) => ({ path, variable: 'PIP_CONFIG_FILE' })),
    { path: join(config, 'uv/uv.toml'), variable: 'UV_CONFIG_FILE' },
    ...[...others.map((name) => join(home, name)), join(config, 'pnpm/rc')].map((path) => ({ path })),
  ];
}

/** Returns the files that exist. If several share one variable, the last one applies. */
export async function readSettingsFiles(home: string, env: NodeJS.ProcessEnv): Promise<SettingsFile[]> {
  const files = placesOf(home, env).map(async (place) => ({
    ...place,
    text: await readFile(place.path, 'utf8').catch(() => ''),
  }));
  return (await Promise.all(files)).filter(({ text }) => text);
}

const withoutTokens = (text: string): string => withoutLogins(text.replace(TOKEN_LINE, ''));

export const holdsTokens = ({ text }: SettingsFile): boolean => withoutTokens(text) !== text;

/** Returns the text that a sandboxed command gets instead of the file. */
export const copyOf = ({ text }: SettingsFile, { withTokens }: { withTokens: boolean }): string =>
  (withTokens ? text : withoutTokens(text)).replace(PROXY_LINE, '');

/** The proxy that the files name, for a user who has none in a variable. */
export const proxyIn = (files: SettingsFile[]): string | undefined =>
  files
    .flatMap(({ text }) => [...text.matchAll(PROXY_LINE)].map(([, url = '']) => url))
    .find((url) => /^https?:/.test(url));
