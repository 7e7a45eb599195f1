// Where a launcher's sockets are. A member's folder will not do, because a socket's path has about 100 bytes at most.
import { randomUUID } from 'node:crypto';
import { lstatSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { system } from '../../platform/traits';

const MAX_TMPDIR_BYTES = 70;

/** A named pipe, or a socket in a new folder that only the user can enter. */
export function newAddress(): string {
  if (system.usesNamedPipes) return `\\\\.\\pipe\\muster-${randomUUID()}`;
  const base = Buffer.byteLength(tmpdir()) > MAX_TMPDIR_BYTES ? '/tmp' : tmpdir();
  return join(mkdtempSync(join(base, 'muster-pane-')), 'socket');
}

/** After a launcher has exited, another user could create a folder with the same name and pretend to be it. */
export const isOwnAddress = (address: string): boolean =>
  system.usesNamedPipes || lstatSync(dirname(address), { throwIfNoEntry: false })?.uid === process.getuid?.();

export function releaseAddress(address: string): void {
  if (system.usesNamedPipes) return;
  try {
    rmSync(address, { force: true });
    rmdirSync(dirname(address));
  } catch {
    // The other side has released it.
  }
}
