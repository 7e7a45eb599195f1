import { setTimeout as sleep } from 'node:timers/promises';
import { realDisk } from '../../../src/journal/disk';

/**
 * A disk whose cache dies with the process, unlike the system's. A kill then loses or tears writes as a power cut
 * would.
 */
export const forgetfulDisk = {
  ...realDisk,
  async create(path) {
    const file = await realDisk.create(path);
    let cached = Buffer.alloc(0);
    return {
      appendFile: async (text) => void (cached = Buffer.concat([cached, Buffer.from(text)])),
      async datasync() {
        const bytes = cached;
        cached = Buffer.alloc(0);
        for (const half of [bytes.subarray(0, bytes.length >> 1), bytes.subarray(bytes.length >> 1)]) {
          await sleep(1);
          await file.appendFile(half);
        }
      },
      close: () => file.close(),
    };
  },
};
