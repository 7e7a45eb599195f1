// Finds out whether this machine can run a sandbox, and what the user can do if it cannot.
import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { system, whyNoSandbox, type Machine } from '../platform/traits';
import { LastingSandbox } from './lasting-sandbox';
import type { Availability, Unavailable } from './port';
import type { SandboxSurroundings } from './surroundings';

const PACKAGES = { bwrap: 'bubblewrap', socat: 'socat', which: 'which' };
const INSTALLERS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};

/**
 * The kernel settings that can forbid user namespaces, each with the value that forbids them and one that allows them.
 */
const SWITCHES = [
  { name: 'kernel.apparmor_restrict_unprivileged_userns', forbids: '1', allows: '0' },
  { name: 'kernel.unprivileged_userns_clone', forbids: '0', allows: '1' },
  { name: 'user.max_user_namespaces', forbids: '0', allows: '15000' },
];

const unavailable = (reason: string, remedy?: string): Unavailable => ({
  available: false,
  reason,
  ...(remedy && { remedy }),
});
const isInstalled = (program: string): boolean => which.sync(program, { nothrow: true }) !== null;
const asRoot = (command: string): string => (process.getuid?.() === 0 ? command : `sudo ${command}`);

function missingPrograms(): Unavailable | undefined {
  const missing = Object.entries(PACKAGES).flatMap(([program, name]) => (isInstalled(program) ? [] : name));
  if (missing.length === 0) return undefined;
  const [, install] = Object.entries(INSTALLERS).find(([program]) => isInstalled(program)) ?? [];
  const reason = `The sandbox needs ${missing.join(' and ')}, which ${missing.length > 1 ? 'are' : 'is'} not installed.`;
  return unavailable(reason, install && asRoot(`${install} ${missing.join(' ')}`));
}

/** `settings` is where the kernel shows its settings. */
export async function explainFailure(problem: string, settings = '/proc/sys'): Promise<Unavailable> {
  for (const { name, forbids, allows } of SWITCHES) {
    const value = await readFile(join(settings, ...name.split('.')), 'utf8').catch(() => '');
    if (value.trim() !== forbids || !/bwrap|seccomp|namespace/.test(problem)) continue;
    const reason = `This system forbids the user namespaces that the sandbox needs, by its setting ${name}.`;
    return unavailable(reason, asRoot(`sysctl -w ${name}=${allows}`));
  }
  const hint = /namespace|mount proc|uid map/i.test(problem)
    ? ' A container often forbids what the sandbox needs.'
    : '';
  return unavailable(`${problem.split('\n')[0]?.replace(/\.$/, '') ?? ''}.${hint}`);
}

/** Tries the sandbox, and returns the problem if a command cannot run in it or is not confined. */
async function runTrial(around: SandboxSurroundings): Promise<string | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'muster-trial-'));
  const worktree = join(folder, 'worktree');
  const forTrial = { ...around, worktreeFolder: () => folder, ownFolders: () => Promise.resolve([]) };
  const sandbox = new LastingSandbox(forTrial, () => ({ worktree, writable: true, caches: 'check' }));
  try {
    await mkdir(worktree);
    const options = { cwd: worktree, timeoutMs: 60_000, signal: new AbortController().signal };
    const { succeeded, report } = await sandbox.start(': > file && ! : > "$PWD.state/file"', options).done;
    return succeeded ? undefined : `A trial of the sandbox failed: ${report.replaceAll('\n', ' ')}`;
  } finally {
    await sandbox.close();
    await rm(folder, { recursive: true, force: true });
  }
}

export async function trySandbox(around: SandboxSurroundings, machine: Machine = process): Promise<Availability> {
  const unsupported = whyNoSandbox(machine);
  if (unsupported) return unavailable(unsupported);
  const missing = system.sandbox === 'bubblewrap' && missingPrograms();
  if (missing) return missing;
  const problem = await runTrial(around).catch((error: unknown) =>
    error instanceof Error ? error.message : String(error),
  );
  return problem === undefined ? { available: true } : explainFailure(problem);
}
