// The package caches that Muster keeps for sandboxed commands, since the user's own cannot be written.
import { createHash } from 'node:crypto';
import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Policy } from './port';
import type { SandboxSurroundings } from './surroundings';

const MAX_KIB = 10 * 2 ** 20;
const MEASURE_EVERY_MS = 3_600_000;

const FOLDERS = {
  XDG_CACHE_HOME: 'xdg',
  XDG_STATE_HOME: 'xdg-state',
  npm_config_cache: 'npm',
  npm_package_config_node_gyp_devdir: 'node-gyp',
  // pnpm puts its store under this folder. npm would warn about a variable that named the store itself.
  PNPM_HOME: 'pnpm',
  COREPACK_HOME: 'corepack',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-global',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  UV_TOOL_DIR: 'uv-tools',
  POETRY_CACHE_DIR: 'poetry',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
};

/** Each workspace has its own, so that one project's code cannot change what another installs. */
export function cacheFolder(around: SandboxSurroundings, whose: Policy['caches']): string {
  const workspace = createHash('sha256').update(around.workspace.root).digest('hex').slice(0, 8);
  return join(around.worktreeFolder(), 'caches', workspace, whose);
}

export const cacheVariables = (folder: string): Record<string, string> =>
  Object.fromEntries(Object.entries(FOLDERS).map(([variable, name]) => [variable, join(folder, name)]));

// A command can plant links in a cache, so these scripts run inside the sandbox, with the cache as their folder.

const emptyIfOver = (kib: number): string =>
  `[ "$(du -sk . | cut -f1)" -le ${kib} ] || { chmod -R u+rwx .; find . -mindepth 1 -delete; }`;

/** Cargo keeps its settings with its cache, and some of the user's caches hold programs that tests expect to find. */
const LINK_USERS_FILES = `
link() { [ ! -e "$1" ] || [ -e "$2" ] || ln -sfn "$1" "$2"; }
mkdir -p cargo xdg
for name in config config.toml credentials.toml; do link "$USERS_CARGO/$name" "cargo/$name"; done
for name in ms-playwright Cypress; do link "$USERS_CACHE/$name" "xdg/$name"; done`;

/**
 * Returns the command that a new sandbox runs first. The cache's size is measured at most once an hour, and only while
 * nothing else uses it.
 */
export async function upkeepOf(
  folder: string,
  home: string,
  { isShared, maxKib = MAX_KIB }: { isShared: boolean; maxKib?: number },
): Promise<{ command: string; env: Record<string, string> }> {
  const mark = `${folder}.measured`;
  const measuredAt = (await stat(mark).catch(() => undefined))?.mtimeMs ?? 0;
  const isDue = !isShared && Date.now() - measuredAt > MEASURE_EVERY_MS;
  if (isDue) await writeFile(mark, '');
  const { PATH = '', CARGO_HOME, XDG_CACHE_HOME } = process.env;
  return {
    command: (isDue ? emptyIfOver(maxKib) : '') + LINK_USERS_FILES,
    env: { PATH, USERS_CARGO: CARGO_HOME || join(home, '.cargo'), USERS_CACHE: XDG_CACHE_HOME || join(home, '.cache') },
  };
}
