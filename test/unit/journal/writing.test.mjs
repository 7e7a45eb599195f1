import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { claim, newJournal, read, storedJournal, watchedDisk, write } from './journals.mjs';

test('a segment is a header and a line a record, each led by the CRC-32 of its rest', async () => {
  const folder = await storedJournal([['a']], [['b', 'c']]);
  const line = (rest) => `{"crc":"${crc32(rest).toString(16).padStart(8, '0')}",${rest}\n`;
  const first = line('"format":2}') + line('"seq":1,"batch":1,"commit":"a"}');

  expect(readFileSync(join(folder, '000002.jsonl'), 'utf8')).toBe(
    line(`"format":2,"previous":{"segment":1,"length":${first.length}}}`) +
      line('"seq":2,"batch":2,"commit":"b"}') +
      line('"seq":3,"batch":2,"commit":"c"}'),
  );
  expect(readFileSync(join(folder, '000001.jsonl'), 'utf8')).toBe(first);
});

test('any text comes back as it was, also across the edges of reads', async () => {
  const records = ['\n\r\u2028\0', '{"crc":"00000000",', 'half \ud83d', '😀é'.repeat(200_000), { crc: 'x' }];
  expect(await read(await storedJournal([records]))).toEqual({ ending: { kind: 'clean' }, records });
});

test('records that arrive during a sync share the next one, and none counts before its own', async () => {
  const disk = watchedDisk();
  const { folder, journal } = await newJournal(disk);
  const acknowledged = [];
  const send = (n) => write(journal, n).then(() => acknowledged.push(n));
  disk.steps.length = 0;

  const first = disk.hold('sync');
  const sends = [send(0)];
  await first.reached;
  const second = disk.hold('sync');
  for (let n = 1; n <= 100; n++) sends.push(send(n));
  await read(folder);
  expect(acknowledged).toEqual([]);
  first.release();
  await second.reached;
  expect(acknowledged).toEqual([0]);
  second.release();
  await Promise.all(sends);

  expect(disk.steps).toEqual(['write', 'sync', 'write', 'sync']);
  expect((await read(folder)).records).toEqual([...Array(101).keys()]);
});

test.each(['write', 'sync'])('after a failed %s nothing is written or acknowledged until reopening', async (step) => {
  const disk = watchedDisk();
  const { folder, journal } = await newJournal(disk);
  await write(journal, 'kept');
  disk.fail(step);
  await expect(write(journal, 'unknown')).rejects.toThrow('ENOSPC');

  disk.before = {};
  await expect(write(journal, 'refused')).rejects.toThrow('ENOSPC');
  await expect(journal.synced()).rejects.toThrow('ENOSPC');
  await journal.close();
  await write((await claim(folder)).journal, 'next');

  expect((await read(folder)).records).toEqual(step === 'write' ? ['kept', 'next'] : ['kept', 'unknown', 'next']);
});

test.each(['create', 'syncFolder', 'syncFile', 'write', 'sync'])(
  'a claim that fails at %s loses nothing and keeps no lease',
  async (step) => {
    const folder = await storedJournal([['a'], ['b']]);
    const disk = watchedDisk();
    disk.fail(step);
    await expect(claim(folder, { disk })).rejects.toThrow('ENOSPC');

    expect(await claim(folder)).toMatchObject({ kind: 'owned', ending: { kind: 'clean' }, records: ['a', 'b'] });
  },
);

test.skipIf(process.platform === 'win32')('only the user can read a journal', async () => {
  const { folder } = await newJournal();
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(statSync(join(folder, '000001.jsonl')).mode & 0o777).toBe(0o600);
});
