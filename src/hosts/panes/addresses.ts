// Where a launcher's sockets are. A member's folder will not do, because a socket's path has about 100 bytes at most.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const MAX_TMPDIR_BYTES = 70;
const isWindows = process.platform === 'win32';

/** A named pipe, or a socket in a new folder that only the user can enter. */
export function newAddress(): string {
  if (isWindows) return `\\\\.\\pipe\\muster-${randomUUID()}`;
  const base = Buffer.byteLength(tmpdir()) > MAX_TMPDIR_BYTES ? '/tmp' : tmpdir();
  return join(mkdtempSync(join(base, 'muster-pane-')), 'socket');
}

export function releaseAddress(address: string): void {
  if (isWindows) return;
  try {
    rmSync(address, { force: true });
    rmdirSync(dirname(address));
  } catch {
    // The other side has released it.
  }
}
