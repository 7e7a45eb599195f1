// Runs the sandbox library for one sandbox, from outside it. It returns the command line that starts the sandbox, and
// then serves as its proxy. The library has one policy per process, handles that process's signals, and puts
// placeholders in its working folder. So it gets a process of its own in the sandbox's scratch folder, which it removes
// when its input ends.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { isUtf8 } from 'node:buffer';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { withKernelFilesReadOnly } from './kernel-files';
import { messagesFrom, send, toProxy, type Rules } from './messages';

const scratch = process.argv[2] ?? '';
const answers = new Map<number, (isAllowed: boolean) => void>();
let count = 0;

function ask({ host, port = 443 }: { host: string; port: number | undefined }): Promise<boolean> {
  const id = ++count;
  const name = isIPv6(host) ? `[${host}]` : host.toLowerCase().replace(/\.$/, '');
  send(process.stdout, { type: 'ask', id, host: port === 80 || port === 443 ? name : `${name}:${port}` });
  return new Promise((resolve) => answers.set(id, resolve));
}

function configOf({ allowWrite, denyWrite, denyRead, allowRead, masked }: Rules): SandboxRuntimeConfig {
  const literal = (paths: string[]) => paths.map((path) => ({ path, literal: true as const }));
  return {
    // The last two count only on macOS, where a sandbox has no loopback of its own.
    network: {
      allowedDomains: [],
      deniedDomains: [],
      allowLocalBinding: true,
      allowUnixSockets: [join(scratch, 'tmp')],
    },
    filesystem: {
      allowWrite: literal(allowWrite),
      denyWrite: literal(denyWrite),
      denyRead: literal(denyRead),
      allowRead: literal(allowRead),
    },
    // The library would leave a file readable if it is not UTF-8, so such a file is denied instead of masked.
    credentials: { files: masked.map((path) => ({ path, mode: isUtf8(readFileSync(path)) ? 'mask' : 'deny' })) },
    // The library searches only this process's folder, where there is nothing to find, so `true` replaces ripgrep.
    ripgrep: { command: 'true' },
    allowPty: true,
  };
}

async function serve(): Promise<void> {
  for await (const message of messagesFrom(process.stdin, toProxy)) {
    if (message.type === 'wrap') {
      await SandboxManager.initialize(configOf(message.rules), ask);
      const line = withKernelFilesReadOnly(await SandboxManager.wrapWithSandbox(message.command));
      send(process.stdout, { type: 'wrapped', line });
    } else {
      answers.get(message.id)?.(message.isAllowed);
      answers.delete(message.id);
    }
  }
}

process.stdout.on('error', () => undefined);
void serve()
  .catch((error: unknown) => console.error(error instanceof Error ? error.message : error))
  .finally(() => {
    // Unlike Node's, the system's `rm` cannot be led astray by a link that a dying command puts in its way.
    const remove = () => spawnSync('rm', ['-rf', '--', scratch]).status === 0;
    if (!remove() && spawnSync('chmod', ['-R', 'u+rwx', '--', scratch]).pid) remove();
    // This process leads a group, which holds the library's relays.
    process.kill(-process.pid, 'SIGKILL');
  });
