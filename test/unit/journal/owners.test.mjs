import { mkdirSync, rmSync, utimesSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Fenced } from '../../../src/journal/writer';
import { claim, leasesIn, newJournal, read, segmentsIn, storedJournal, watchedDisk, write } from './journals.mjs';

const HOUR_MS = 3_600_000;

function dateLease(folder, fromNowMs) {
  const lease = join(folder, '000001.jsonl.lock');
  const date = new Date(Date.now() + fromNowMs);
  mkdirSync(lease, { recursive: true });
  utimesSync(lease, date, date);
}

test('a new owner creates its segment and syncs the folder and its predecessor before it reads', async () => {
  const folder = await storedJournal([['a']]);
  const disk = watchedDisk();
  await claim(folder, { disk, accept: () => disk.steps.push('read') });
  expect(disk.steps).toEqual(['create', 'syncFolder', 'syncFile', 'read', 'write', 'sync']);
});

test('a live owner keeps its journal', async () => {
  const { folder, journal } = await newJournal();
  expect(await claim(folder)).toMatchObject({ kind: 'held' });
  await write(journal, 'a');
  expect(segmentsIn(folder)).toEqual(['000001.jsonl']);
});

test('of many who claim at once, one wins', async () => {
  const folder = await storedJournal([['a']]);
  const claims = await Promise.all(Array.from({ length: 8 }, () => claim(folder)));
  expect(claims.map(({ kind }) => kind).sort()).toEqual([...Array(7).fill('held'), 'owned']);
});

test('a claim whose lease a rival breaks while it is being made has lost, and has not failed', async () => {
  const folder = await storedJournal([['a']]);
  const lockfilesFs = createRequire(createRequire(import.meta.url).resolve('proper-lockfile'))('graceful-fs');
  const making = vi.spyOn(lockfilesFs, 'mkdir').mockImplementationOnce((lease, done) => {
    mkdirSync(lease);
    rmSync(lease, { recursive: true });
    done(null);
  });
  onTestFinished(() => making.mockRestore());
  expect(await claim(folder)).toMatchObject({ kind: 'held' });
  expect(await claim(folder)).toMatchObject({ kind: 'owned' });
});

test('what an old owner writes after a takeover is neither acknowledged nor read', async () => {
  const disk = watchedDisk();
  const { folder, journal: old } = await newJournal(disk);
  await write(old, 'a');
  const held = disk.hold('write');
  const late = write(old, 'late');
  await held.reached;

  await write((await claim(folder, { force: true })).journal, 'b');
  held.release();

  await expect(late).rejects.toThrow(Fenced);
  expect(await read(folder)).toEqual({ ending: { kind: 'clean' }, records: ['a', 'b'] });
});

test('a claim that stalls before its header gives way to a later one', async () => {
  const folder = await storedJournal([['a']]);
  const disk = watchedDisk();
  const held = disk.hold('write');
  const slow = claim(folder, { disk });
  await held.reached;

  await write((await claim(folder, { force: true })).journal, 'b');
  held.release();

  expect(await slow).toMatchObject({ kind: 'held' });
  expect((await read(folder)).records).toEqual(['a', 'b']);
});

test('writers who keep taking the journal from each other lose and double nothing that was acknowledged', async () => {
  const folder = await storedJournal([]);
  const acknowledged = [];
  async function rival(name) {
    for (let round = 0; round < 25; round++) {
      const { journal } = await claim(folder, { force: true });
      for (let n = 0; journal && n < 20; n++) {
        const record = `${name} ${round} ${n}`;
        if (await write(journal, record).catch((error) => error instanceof Fenced)) break;
        acknowledged.push(record);
      }
      await journal?.close();
    }
  }
  await Promise.all(['ann', 'bob', 'cy'].map(rival));

  const { ending, records } = await read(folder);
  const kept = new Set(acknowledged);
  expect(ending).toEqual({ kind: 'clean' });
  expect(acknowledged.length).toBeGreaterThan(0);
  expect(records.filter((record) => kept.has(record)).sort()).toEqual(acknowledged.sort());
});

test('an idle owner finds out that it was taken over, and leaves the new lease alone', async () => {
  const { folder, journal } = await newJournal();
  await claim(folder, { force: true });
  await journal.takenOver;
  await journal.close();
  expect(leasesIn(folder)).toEqual(['000002.jsonl.lock']);
});

test('a lease that lapsed with no rival is taken up again', async () => {
  const { folder, journal } = await newJournal();
  const onTakenOver = vi.fn();
  void journal.takenOver.then(onTakenOver);
  rmSync(join(folder, '000001.jsonl.lock'), { recursive: true });

  await expect.poll(() => leasesIn(folder), { timeout: 20_000 }).toEqual(['000001.jsonl.lock']);
  await write(journal, 'a');
  expect(onTakenOver).not.toHaveBeenCalled();
});

test('after the machine has slept, the owner keeps its journal even if a rival wakes first', async () => {
  const { folder, journal } = await newJournal();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => new Date().getTime() + 12 * HOUR_MS);
  const claimed = await claim(folder).finally(() => clock.mockRestore());
  expect(claimed.kind).toBe('held');
  await write(journal, 'a');
});

test("a dead owner's lease is taken over, whether it is old, fresh or dated in the future", async () => {
  const takeOver = async (fromNowMs) => {
    const folder = await storedJournal([['a']]);
    dateLease(folder, fromNowMs);
    expect(await claim(folder)).toMatchObject({ kind: 'owned', records: ['a'] });
    expect(leasesIn(folder)).toEqual(['000002.jsonl.lock']);
  };
  await Promise.all([-HOUR_MS, 0, HOUR_MS].map(takeOver));
});
