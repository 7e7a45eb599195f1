// Values by key, in a JSON file that several processes read and write.
import { readFileSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import PQueue from 'p-queue';
import * as z from 'zod';
import type { Disposable } from '../engine/emitter';
import { messageOf, Refusal } from '../team/model/refusal';
import { exclusively } from '../workspace/exclusively';
import { replaceFile } from '../workspace/replace-file';

const WATCH_MS = 500;
/** Long enough for the lock of a killed writer to go stale. */
const LOCK_WAIT_MS = 10_000;

const stored = z.record(z.string(), z.unknown());

interface Contents {
  /** Changes with each write of the file. */
  version: string | undefined;
  values: Record<string, unknown>;
  problem?: string;
}

export class SharedMemory {
  private contents: Contents = { version: undefined, values: {} };
  /** The values that were passed to `update` and have not been written yet. */
  private readonly unwritten = new Map<string, { value: unknown }>();
  private readonly writes = new PQueue({ concurrency: 1 });

  constructor(readonly file: string) {}

  /**
   * Returns the stored value, which is the same object until the file changes. An unreadable file is treated as empty.
   */
  get(key: string): unknown {
    const unwritten = this.unwritten.get(key);
    return unwritten ? unwritten.value : this.read().values[key];
  }

  /** `get` gives the new value at once, and the old one again if it cannot be stored. `undefined` removes the key. */
  update(key: string, value: unknown): Promise<void> {
    const entry = { value };
    this.unwritten.set(key, entry);
    return this.change(key, () => value).finally(() => this.unwritten.get(key) === entry && this.unwritten.delete(key));
  }

  /** Reads and updates a value under a lock, so that no other process writes in between. */
  change(key: string, next: (value: unknown) => unknown): Promise<void> {
    return this.writes.add(async () => {
      await mkdir(dirname(this.file), { recursive: true, mode: 0o700 });
      await exclusively(this.file, LOCK_WAIT_MS, async () => {
        this.check();
        const { values } = this.contents;
        const text = JSON.stringify({ ...values, [key]: next(values[key]) }, null, 2);
        await replaceFile(this.file, Buffer.from(`${text}\n`));
      });
    });
  }

  /** Refuses if the file is there and cannot be read. Such a file is never overwritten. */
  check(): void {
    const { problem } = this.read();
    if (problem !== undefined)
      throw new Refusal('STORAGE', `${this.file} cannot be read (${problem}). Restore or delete it.`);
  }

  /** Fires soon after any process has written the file. The watch does not keep this process alive. */
  onChange(listener: () => void): Disposable {
    let { version: heard } = this.read();
    const timer = setInterval(() => {
      const { version } = this.read();
      if (version === heard) return;
      heard = version;
      listener();
    }, WATCH_MS).unref();
    return { dispose: () => clearInterval(timer) };
  }

  private read(): Contents {
    let version: string | undefined;
    try {
      const stats = statSync(this.file, { throwIfNoEntry: false });
      version = stats && `${stats.ino} ${stats.mtimeMs} ${stats.size}`;
      if (version === this.contents.version && this.contents.problem === undefined) return this.contents;
      this.contents = { version, values: stats ? stored.parse(JSON.parse(readFileSync(this.file, 'utf8'))) : {} };
    } catch (error) {
      const problem = error instanceof z.ZodError ? 'it holds no JSON object' : messageOf(error);
      this.contents = { version, values: {}, problem };
    }
    return this.contents;
  }
}
