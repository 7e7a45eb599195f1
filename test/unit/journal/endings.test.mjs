import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeLine, FORMAT } from '../../../src/journal/lines';
import { claim, contentOf, leasesIn, read, storedJournal, write } from './journals.mjs';

const NEWLINE = 10;
const ALL = ['a', 'b', 'c', 'dé', 'e', 'f'];

/** The second segment's lines are: header, c, dé, and a last batch of e and f. */
async function sample(segment) {
  const folder = await storedJournal([['a'], ['b']], [['c'], ['dé'], ['e', 'f']]);
  const file = join(folder, `00000${segment}.jsonl`);
  const bytes = readFileSync(file);
  const lineAt = (index) => bytes.subarray(0, index).filter((byte) => byte === NEWLINE).length + 1;
  return { folder, file, bytes, lineAt };
}

/** Every byte in turn: with one bit flipped, as a line end, and as zero. */
function* corruptions(bytes) {
  for (const [index, byte] of bytes.entries()) {
    for (const other of [byte ^ (1 << (index % 8)), NEWLINE, 0]) {
      if (other !== byte) yield { index, changed: Buffer.from(bytes).fill(other, index, index + 1) };
    }
  }
}

test('the newest segment, cut at any byte, gives its whole records and is never called damaged', async () => {
  const { folder, file, bytes, lineAt } = await sample(2);
  for (let length = 0; length <= bytes.length; length++) {
    writeFileSync(file, bytes.subarray(0, length));
    const line = lineAt(length);
    const isClean = line === 1 || bytes[length - 1] === NEWLINE;
    expect(await read(folder), `at ${length}`).toEqual({
      ending: isClean ? { kind: 'clean' } : { kind: 'torn', file, line },
      records: ALL.slice(0, Math.max(line, 2)),
    });
  }
});

test('a cut record is a torn tail, also where what it holds looks like a line', async () => {
  const lookAlikes = [{ crc: '00000000', and: 'more' }, JSON.parse(encodeLine({ seq: 9, batch: 9, commit: 'x' }))];
  const folder = await storedJournal([['a'], [lookAlikes]]);
  const file = join(folder, '000001.jsonl');
  const text = readFileSync(file, 'utf8');
  for (const cut of [text.slice(0, text.indexOf('"and"')) + '\n', text.slice(0, text.lastIndexOf(']'))]) {
    writeFileSync(file, cut);
    expect(await read(folder)).toEqual({ ending: { kind: 'torn', file, line: 3 }, records: ['a'] });
  }
});

test('a changed byte is a torn tail in the last batch, and damage anywhere before it', async () => {
  const { folder, file, bytes, lineAt } = await sample(2);
  for (const { index, changed } of corruptions(bytes)) {
    writeFileSync(file, changed);
    const line = lineAt(index);
    expect(await read(folder), `at ${index}`).toMatchObject({
      ending: { kind: line >= 4 ? 'torn' : 'damaged', file, line },
      records: ALL.slice(0, Math.max(line, 2)),
    });
  }
});

test('an earlier segment that is changed or cut at any byte is damaged, in its last batch too', async () => {
  const { folder, file, bytes, lineAt } = await sample(1);
  const cuts = [...bytes.keys()].map((index) => ({ index, changed: bytes.subarray(0, index) }));
  for (const { index, changed } of [...corruptions(bytes), ...cuts]) {
    writeFileSync(file, changed);
    const line = lineAt(index);
    expect(await read(folder), `at ${index}`).toMatchObject({
      ending: { kind: 'damaged', file, line },
      records: ALL.slice(0, Math.max(line - 2, 0)),
    });
  }
});

test('a line that is missing before the last batch is damage', async () => {
  const { folder, file, bytes } = await sample(2);
  writeFileSync(file, bytes.toString().split('\n').toSpliced(2, 1).join('\n'));
  expect(await read(folder)).toMatchObject({ ending: { kind: 'damaged', file, line: 3 }, records: ['a', 'b', 'c'] });
});

test.each([
  [1, []],
  [2, ['a']],
])('missing segment %i is named as damage', async (segment, records) => {
  const folder = await storedJournal([['a']], [['b']], [['c']]);
  const file = join(folder, `00000${segment}.jsonl`);
  rmSync(file);
  expect(await read(folder)).toEqual({
    ending: { kind: 'damaged', file, line: 1, cause: 'the file is missing or empty' },
    records,
  });
});

test('a torn tail is left where it is, reported once, and the journal goes on', async () => {
  const { folder, file, bytes } = await sample(2);
  const torn = bytes.subarray(0, -5);
  writeFileSync(file, torn);

  const { journal, ending } = await claim(folder);
  await write(journal, 'g');

  expect(ending).toEqual({ kind: 'torn', file, line: 5 });
  expect(readFileSync(file)).toEqual(torn);
  expect(await read(folder)).toEqual({ ending: { kind: 'clean' }, records: [...ALL.slice(0, 5), 'g'] });
});

test('a damaged journal is not owned, however often it is claimed', async () => {
  const { folder, file, bytes } = await sample(2);
  writeFileSync(file, bytes.toString().replace('"c"', '"x"'));
  const before = contentOf(folder);

  for (const force of [false, true]) {
    expect(await claim(folder, { force })).toMatchObject({ kind: 'damaged', file, line: 2, records: ['a', 'b'] });
  }
  expect(contentOf(folder)).toMatchObject(before);
  expect(leasesIn(folder)).toEqual([]);
});

test('a newer format is refused and untouched, also by force', async () => {
  const { folder } = await sample(2);
  const file = join(folder, '000003.jsonl');
  writeFileSync(file, `${encodeLine({ format: FORMAT + 1, previous: 'in another shape' })}anything`);
  const before = contentOf(folder);

  expect(await claim(folder, { force: true })).toEqual({ kind: 'newer', file, format: FORMAT + 1, records: [] });
  expect(contentOf(folder)).toEqual(before);
  expect(leasesIn(folder)).toEqual([]);
});
