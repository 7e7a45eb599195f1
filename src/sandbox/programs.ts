// Starting and ending the two programs of a sandbox. Each ends when its input does, so neither outlives Muster.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { access, chmod, constants, mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ExpectedError } from '../expected-error';
import { system } from '../platform/traits';
import { processNamespace } from './process-table';
import { withoutSecrets } from './secrets';
import type { SandboxSurroundings } from './surroundings';

/** The proxy's socket is in the scratch folder, and a socket's path has about 100 bytes at most. */
const MAX_TMPDIR_BYTES = 45;
const GRACE_MS = 3000;

/** The paths come from variables, so that no process in the sandbox has `node` in its command line. */
export const RUNNER_COMMAND = 'exec "$SANDBOX_PROGRAM" "$SANDBOX_SCRIPT"';

export interface Program {
  child: ChildProcessWithoutNullStreams;
  /** Resolves when the program has ended, with what it wrote to standard error. */
  closed: Promise<string>;
  end(): Promise<void>;
}

function startProgram(command: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): Program {
  const child = spawn(command, args, { cwd, env, detached: true });
  let complaint = '';
  child.on('error', ({ message }) => (complaint = message));
  child.stdin.on('error', () => undefined);
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(0, 2000)));
  const closed = new Promise<string>((resolve) => child.on('close', () => resolve(complaint.trim())));
  return {
    child,
    closed,
    async end() {
      child.stdin.end();
      child.stdout.resume();
      const tooSlow = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
      await closed;
      clearTimeout(tooSlow);
    },
  };
}

const inherited = (names: RegExp): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => names.test(name)));

/** The editor's own binary is Electron on the desktop, and acts as Node only with this variable. */
const forNode = (): NodeJS.ProcessEnv => ({ ...inherited(/^(PATH|HOME|LD_LIBRARY_PATH)$/), ELECTRON_RUN_AS_NODE: '1' });

/**
 * Without its helper, the library would continue and leave Unix sockets unblocked. An install can also lose the
 * helper's executable bit.
 */
export async function checkHelper({ runtime }: SandboxSurroundings): Promise<void> {
  if (system.sandbox !== 'bubblewrap') return;
  const helper = join(runtime.dist, 'vendor/seccomp', process.arch, 'apply-seccomp');
  await access(helper, constants.X_OK)
    .catch(() => chmod(helper, 0o755))
    .catch(() => {
      throw new ExpectedError(`${helper} is missing or cannot be run. Install Muster again.`);
    });
}

export async function makeScratch(): Promise<string> {
  const base = Buffer.byteLength(await realpath(tmpdir())) > MAX_TMPDIR_BYTES ? '/tmp' : tmpdir();
  const scratch = await mkdtemp(join(await realpath(base), 'muster-sandbox-'));
  await mkdir(join(scratch, 'tmp'));
  return scratch;
}

/**
 * The proxy connects through the user's own proxy, which comes from their environment variables or else from
 * `otherProxy`.
 */
export function startProxy({ runtime }: SandboxSurroundings, scratch: string, otherProxy?: string): Program {
  const proxies = inherited(/^(https?|no)_proxy$/i);
  const hasProxy = Object.entries(proxies).some(([name, url]) => url && /^http/i.test(name));
  return startProgram(runtime.node, [join(runtime.dist, 'sandbox-proxy.program.js'), scratch], scratch, {
    ...forNode(),
    ...withoutSecrets(inherited(/^(JAVA_TOOL_OPTIONS|NODE_EXTRA_CA_CERTS)$/)).kept,
    ...proxies,
    ...(!hasProxy && otherProxy && { HTTP_PROXY: otherProxy }),
    TMPDIR: scratch,
    CLAUDE_CODE_TMPDIR: join(scratch, 'tmp'),
  });
}

/** `line` is `RUNNER_COMMAND` as the library has wrapped it. */
export const startRunner = ({ runtime }: SandboxSurroundings, scratch: string, line: string): Program =>
  startProgram('/bin/sh', ['-c', `exec ${line}`], scratch, {
    ...forNode(),
    SANDBOX_PROGRAM: runtime.node,
    SANDBOX_SCRIPT: join(runtime.dist, 'sandbox-runner.program.js'),
    ...(system.sandbox === 'bubblewrap' && { SANDBOX_OUTER_PROCESSES: processNamespace() }),
  });
