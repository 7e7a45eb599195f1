// A small disk that can really be filled. It is mounted in the worker's own namespace, so it cannot outlast the worker.
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const IN_NAMESPACE = ['unshare', '--user', '--map-root-user', '--mount'];
const mountArguments = (folder) => ['-t', 'tmpfs', '-o', 'size=12m', 'tmpfs', folder];

/** The command under which a worker can mount a disk, or nothing on a system that does not allow it. */
export function findMountingCommand() {
  const [program, ...flags] = IN_NAMESPACE;
  const { status } = spawnSync(program, [...flags, 'mount', ...mountArguments(tmpdir())]);
  return status === 0 ? IN_NAMESPACE : undefined;
}

export function mountDisk(folder) {
  execFileSync('mount', mountArguments(folder));
  const filler = join(folder, 'filler');
  return {
    fill(bytesLeft) {
      const { bavail, bsize } = statfsSync(folder);
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - bytesLeft)));
    },
    free: () => rmSync(filler, { force: true }),
    unmount: () => execFileSync('umount', ['--lazy', folder]),
  };
}
