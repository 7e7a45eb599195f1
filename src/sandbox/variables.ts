// Builds the environment of a sandboxed command, except for the proxy variables, which the runner adds.
import { devNull } from 'node:os';
import { commandEnvironment } from '../workspace/command';
import type { Policy } from './port';
import { withoutSecrets } from './secrets';
import type { SandboxSurroundings } from './surroundings';

/** These tools fail if they cannot make their cache in the worktree. */
const WITHOUT_CACHES = { RUFF_NO_CACHE: 'true', MYPY_CACHE_DIR: devNull };

/** The user's own proxy is reached through the sandbox's. */
const PROXY = /[_-]proxy$/i;

/** `own` are the sandbox's, and win over the user's. npm reads its variables in either case. */
export function variablesOf(
  { workspace }: SandboxSurroundings,
  { writable, allowed }: Policy,
  own: Record<string, string>,
  added: Record<string, string> = {},
): { env: Record<string, string>; withheld: string[] } {
  const replaced = new Set(Object.keys(own).map((name) => name.toLowerCase()));
  const users = Object.entries({ ...commandEnvironment(workspace.shell.withheld?.()), ...added }).filter(
    ([name]) => !PROXY.test(name) && !replaced.has(name.toLowerCase()),
  );
  const { kept, withheld } = withoutSecrets(Object.fromEntries(users), allowed?.variables);
  return { env: { ...kept, ...(!writable && WITHOUT_CACHES), ...own }, withheld };
}
