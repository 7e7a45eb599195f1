import { constants, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { realDisk } from '../../../src/journal/disk';
import { scratchFolder } from '../../support/rig.mjs';

/** As the kernel has them. The descriptor of the listing itself is gone by the time it is read. */
function flagsOf(path) {
  const isIt = (fd) =>
    statSync(`/proc/self/fd/${fd}`, { throwIfNoEntry: false }) && readlinkSync(`/proc/self/fd/${fd}`) === path;
  const info = readFileSync(`/proc/self/fdinfo/${readdirSync('/proc/self/fd').find(isIt)}`, 'utf8');
  return parseInt(/^flags:\s*(\d+)/m.exec(info)[1], 8);
}

test.runIf(process.platform === 'linux')(
  'on Linux, where no sync follows a write, the write itself is one',
  async () => {
    const path = join(scratchFolder(), 'segment');
    const file = await realDisk.create(path);
    onTestFinished(() => file.close());
    const wanted = constants.O_DSYNC | constants.O_APPEND;
    expect(flagsOf(path) & wanted).toBe(wanted);
    await expect(realDisk.create(path)).rejects.toThrow('EEXIST');
  },
);
