// Real files, and a record of what a power cut would leave of them: only what was synced is certain to stay.
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SECTOR = 512;

/** A write that fails with this error stores `written` bytes first. */
export const diskError = (code, written = 0) => Object.assign(new Error(`${code}: injected`), { code, written });

const pathsIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

export class Drive {
  /** How many bytes of each file are synced. */
  #synced = new Map();
  /** The files and folders whose names are synced. */
  #listed = new Set();

  constructor(storage) {
    this.storage = storage;
  }

  /** The disk port for one window. `before(step, bytes)` runs first, and may wait or throw. */
  port(before) {
    const syncFile = (step, file) => async () => {
      await before(step, 0);
      this.#synced.set(file, statSync(file).size);
    };
    return {
      async create(file) {
        await before('create', 0);
        writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
        async function appendFile(text) {
          const bytes = Buffer.from(text);
          try {
            await before('write', bytes.length);
          } catch (error) {
            if (error.written > 0) appendFileSync(file, bytes.subarray(0, error.written));
            throw error;
          }
          appendFileSync(file, bytes);
        }
        return { appendFile, datasync: syncFile('sync', file), close: async () => {} };
      },
      syncFile: (file) => syncFile('syncFile', file)(),
      syncFolder: async (folder) => {
        await before('syncFolder', 0);
        for (const path of pathsIn(folder)) this.#listed.add(path);
      },
    };
  }

  /** Call it once no window can write any more. */
  cutPower(random, folder = this.storage) {
    for (const path of pathsIn(folder)) {
      if (!this.#listed.has(path) && random.oneIn(2)) {
        rmSync(path, { recursive: true });
        this.#synced.delete(path);
        continue;
      }
      this.#listed.add(path);
      if (path.endsWith('.jsonl')) this.#loseUnsynced(path, random);
      else if (folder === this.storage) this.cutPower(random, path);
    }
  }

  /** The file may end anywhere after its synced part, and sectors may be stored out of order, with zeros in the gaps. */
  #loseUnsynced(file, random) {
    const synced = this.#synced.get(file) ?? 0;
    const bytes = readFileSync(file);
    const length = random.pick([synced, bytes.length, synced + random.below(bytes.length - synced + 1)]);
    const kept = bytes.subarray(0, length);
    for (let start = synced - (synced % SECTOR); start < length; start += SECTOR) {
      if (random.oneIn(3)) kept.fill(0, Math.max(start, synced), Math.min(start + SECTOR, length));
    }
    writeFileSync(file, kept);
    this.#synced.set(file, length);
  }
}
