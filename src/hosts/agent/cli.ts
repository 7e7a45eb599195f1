// What the drivers of agent CLIs share: finding the program, checking its version, and running Muster's own programs.
import { join } from 'node:path';
import which from 'which';
import type { Program, Readiness } from '../../engine/ports/agent';

const ANSWER_TIMEOUT_MS = 60_000;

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

/** The program's full path, if it is installed. */
export const locateProgram = ({ command, env }: Program): string | undefined =>
  which.sync(command, { nothrow: true, path: env.PATH }) ?? undefined;

export interface Requirement {
  title: string;
  /** The command that installs or updates it. */
  install: string;
  /** The oldest version that the tests run. An older one is used with a warning, if it can enforce permissions. */
  oldest: string;
  /** What is known to be wrong with some older release, as a sentence. */
  olderFault?: string;
  /** What enforces them: the words that its `--help` must have, or the first version that reads Muster's rules. */
  enforcement: { options: string[] } | { since: string };
}

export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;

export const notInstalled = (title: string, { command }: Program, advice: string): Readiness => ({
  ready: false,
  problem: `${title} is not installed: the program "${command}" was not found. ${advice}`,
});

export async function checkProgram(program: Program, requirement: Requirement): Promise<Readiness> {
  const { title, install, oldest, olderFault = 'It may work all the same.', enforcement } = requirement;
  const path = locateProgram(program);
  if (path === undefined)
    return notInstalled(title, program, `Install it with "${install}", or give its path in muster.agents.`);
  const output = await outputOf(path, '--version', program.env);
  const [version] = /\d+\.\d+\.\d+/.exec(output) ?? [];
  if (version === undefined) {
    const said = output.trim().slice(0, 200) || 'nothing';
    return {
      ready: false,
      problem: `"${path} --version" gave no version, but said: ${said}. Install it again with "${install}".`,
    };
  }
  if (!isOlder(version, oldest)) return { ready: true, version };
  // A second copy from npm would not take the place of one from another package manager.
  const update = `Update ${path} to ${oldest} or later, in the way that it was installed, such as "${install}".`;
  const doubt = await whyUnenforced(path, program.env, version, enforcement);
  if (doubt !== undefined) return { ready: false, problem: `${title} ${version} ${doubt}. ${update}` };
  return {
    ready: true,
    version,
    warning: `${title} ${version} is older than any that Muster is tested with. ${olderFault} ${update}`,
  };
}

/** The rest of a sentence about the agent. */
async function whyUnenforced(
  path: string,
  env: Program['env'],
  version: string,
  enforcement: Requirement['enforcement'],
): Promise<string | undefined> {
  const lacks = (what: string): string => `is too old to enforce Muster's permissions: it lacks ${what}`;
  if ('since' in enforcement)
    return isOlder(version, enforcement.since) ? lacks(`the rules that came with ${enforcement.since}`) : undefined;
  const words = new Set((await outputOf(path, '--help', env)).match(/[\w-]+/g));
  if (words.size === 0) return 'is too old to be used unchecked, and did not answer "--help"';
  const missing = enforcement.options.filter((option) => !words.has(option));
  return missing.length > 0 ? lacks(missing.join(', ')) : undefined;
}

/** Standard output if the program succeeds, and otherwise nothing that could pass for a version. */
async function outputOf(path: string, option: string, env: Program['env']): Promise<string> {
  const { spawn } = await import('./spawn.lazy');
  return new Promise((resolve) => {
    const child = spawn(path, [option], {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      timeout: ANSWER_TIMEOUT_MS,
    });
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => (output += text));
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code) => resolve(code === 0 ? output : output.replace(/\d+\.\d+\.\d+/g, '…')));
  });
}
