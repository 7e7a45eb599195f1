// Real journals in scratch folders, and a real disk that can be watched, held up or made to fail.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { claimJournal, createJournal } from '../../../src/journal/claim';
import { realDisk } from '../../../src/journal/disk';
import { readJournal } from '../../../src/journal/reader';
import { scratchFolder } from '../../support/rig.mjs';

export const noSpace = () => Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });

/** `steps` lists what was done. `disk.before[step]` runs first, and may wait or throw. A write that fails leaves half. */
export function watchedDisk() {
  const step = async (name, act) => {
    await disk.before[name]?.();
    disk.steps.push(name);
    return act();
  };
  const disk = {
    steps: [],
    before: {},
    syncFile: (file) => step('syncFile', () => realDisk.syncFile(file)),
    syncFolder: (folder) => step('syncFolder', () => realDisk.syncFolder(folder)),
    async create(path) {
      const file = await step('create', () => realDisk.create(path));
      return {
        appendFile: (text) =>
          step('write', () => file.appendFile(text)).catch(async (error) => {
            await file.appendFile(text.slice(0, text.length / 2));
            throw error;
          }),
        datasync: () => step('sync', () => file.datasync()),
        close: () => file.close(),
      };
    },
    fail(name) {
      disk.before[name] = () => Promise.reject(noSpace());
    },
    /** Holds up the next such step until `release` is called. `reached` resolves when it waits. */
    hold(name) {
      let release;
      const released = new Promise((resolve) => (release = resolve));
      const reached = new Promise((resolve) => {
        disk.before[name] = () => {
          delete disk.before[name];
          resolve();
          return released;
        };
      });
      return { reached, release };
    },
  };
  return disk;
}

export async function newJournal(disk = realDisk) {
  const folder = join(scratchFolder(), 'team');
  const journal = await createJournal(folder, disk);
  onTestFinished(() => journal.close());
  return { folder, journal };
}

export async function claim(folder, options) {
  const records = [];
  const claimed = await claimJournal(folder, { disk: realDisk, accept: (one) => records.push(one), ...options });
  onTestFinished(() => claimed.journal?.close());
  return { ...claimed, records };
}

export async function read(folder) {
  const records = [];
  return { ending: await readJournal(folder, (one) => records.push(one)), records };
}

export function write(journal, ...batch) {
  for (const record of batch) journal.append(record);
  return journal.synced();
}

/** A closed journal with a segment for each argument, which is a list of batches. */
export async function storedJournal(...segments) {
  const { folder, journal: first } = await newJournal();
  for (const [index, batches] of segments.entries()) {
    const journal = index === 0 ? first : (await claim(folder)).journal;
    for (const batch of batches) await write(journal, ...batch);
    await journal.close();
  }
  return folder;
}

export const segmentsIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
export const leasesIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.lock'));
export const contentOf = (folder) =>
  Object.fromEntries(segmentsIn(folder).map((name) => [name, readFileSync(join(folder, name), 'latin1')]));
