// What the drivers of agent CLIs share: finding the program, checking its version, and running Muster's own programs.
import { join } from 'node:path';
import which from 'which';
import type { Program, Readiness } from '../../engine/ports/agent';
import { programPath } from '../../platform/programs';
import { system } from '../../platform/traits';
import { outputOf } from './program-output';

/** Where the files that Muster ships are, and the Node that runs them. */
export interface Runtime {
  /** The folder of the bundles. Each `x.program.ts` is there as `x.program.js`. */
  dist: string;
  node: string;
}

/** The editor's own binary is Electron on the desktop, and acts as Node only with this variable. */
export const ownProgram = ({ dist, node }: Runtime, name: string, args: string[] = []): Program => ({
  command: node,
  args: [join(dist, `${name}.program.js`), ...args],
  env: { ELECTRON_RUN_AS_NODE: '1' },
});

/**
 * The command line of one of Muster's programs, for a place that cannot give it variables. `env` sets them. Windows
 * has no such program, so there the command must be the plain Node of `terminalNode`, which needs none.
 */
export function commandLine({ command, args, env }: Program): [string, ...string[]] {
  const settings = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return system.hasPosixTools ? ['/usr/bin/env', ...settings, command, ...args] : [command, ...args];
}

/** The program's full path, if it is installed. */
export const locateProgram = ({ command, env }: Program): string | undefined =>
  which.sync(programPath(command, env.PATH), { nothrow: true, path: env.PATH }) ?? undefined;

export interface Requirement {
  title: string;
  /** The command that installs or updates it. */
  install: string;
  /** The oldest version that the tests run. An older one is used with a warning, if it can enforce permissions. */
  oldest: string;
  /** A sentence about what is known to be wrong with an older release. */
  olderFault?: string;
  /**
   * How to tell that a release can enforce permissions: the words that its `--help` must contain, or the first version
   * that reads Muster's rules.
   */
  enforcement: { options: string[] } | { since: string };
}

export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;

export const notInstalled = (title: string, { command }: Program, advice: string): Readiness => ({
  ready: false,
  problem: `${title} is not installed: the program "${command}" was not found. ${advice}`,
});

async function versionOf({ command, env }: Program): Promise<{ version?: string; printed: string }> {
  const { printed, succeeded } = await outputOf({ command, args: [], env }, ['--version']);
  return { version: succeeded ? /\d+\.\d+\.\d+/.exec(printed)?.[0] : undefined, printed };
}

/** An agent ignores a setting that it does not know, so only a tested release can be trusted to obey one. */
export async function isAtLeast(program: Program, oldest: string): Promise<boolean> {
  const { version } = await versionOf(program);
  return version !== undefined && !isOlder(version, oldest);
}

export async function checkProgram(program: Program, requirement: Requirement): Promise<Readiness> {
  const { title, install, oldest, olderFault = 'It may work all the same.', enforcement } = requirement;
  const path = locateProgram(program);
  if (path === undefined)
    return notInstalled(title, program, `Install it with "${install}", or give its path in muster.agents.`);
  const bare = { command: path, args: [], env: program.env };
  const { printed, version } = await versionOf(bare);
  if (version === undefined) {
    const said = printed.trim().slice(0, 200) || 'nothing';
    return {
      ready: false,
      problem: `"${path} --version" did not print a version. It printed: ${said}. Install it again with "${install}".`,
    };
  }
  if (!isOlder(version, oldest)) return { ready: true, version };
  // Installing from npm would not replace a copy from another package manager, so the advice names the path.
  const update = `Update ${path} to ${oldest} or later, in the way that it was installed, such as "${install}".`;
  const doubt = await whyUnenforced(bare, version, enforcement);
  if (doubt !== undefined) return { ready: false, problem: `${title} ${version} ${doubt}. ${update}` };
  return {
    ready: true,
    version,
    warning: `${title} ${version} is older than any that Muster is tested with. ${olderFault} ${update}`,
  };
}

/** Returns why permissions cannot be enforced, as words that follow the agent's name and version. */
async function whyUnenforced(
  program: Program,
  version: string,
  enforcement: Requirement['enforcement'],
): Promise<string | undefined> {
  const lacks = (what: string): string => `is too old to enforce Muster's permissions: it lacks ${what}`;
  if ('since' in enforcement)
    return isOlder(version, enforcement.since) ? lacks(`the rules that came with ${enforcement.since}`) : undefined;
  const words = new Set((await outputOf(program, ['--help'])).printed.match(/[\w-]+/g));
  if (words.size === 0)
    return 'is too old to have been tested, and Muster cannot check its options because "--help" printed nothing';
  const missing = enforcement.options.filter((option) => !words.has(option));
  return missing.length > 0 ? lacks(missing.join(', ')) : undefined;
}
