// A case is one record doubled, dropped or swapped with the next, or one byte changed. Each segment gets all of them.
import assert from 'node:assert/strict';
import { openSpoilt, recordsBefore, writeSample } from './sample.mjs';

const REARRANGEMENTS = [
  (lines, at) => lines.toSpliced(at, 0, lines[at]),
  (lines, at) => lines.toSpliced(at, 1),
  (lines, at) => lines.toSpliced(at, 2, ...lines.slice(at, at + 2).reverse()),
];

export async function listCases({ folders }) {
  const sample = await writeSample(folders);
  const lastBatch = sample.records.at(-1).batch;

  const rearranged = (segment, number, rearrange) => async (context) => {
    const bytes = Buffer.from(
      rearrange(segment.lines, number - 1)
        .map(({ text }) => text)
        .join(''),
    );
    const { ending, kept } = await openSpoilt(context, sample, segment, bytes);
    assert(kept >= recordsBefore(sample, segment, number).length, 'lost: a record before the change');
    assert(
      kept >= lastBatch - 1 || ending.kind === 'damaged',
      'lost: a record before the last batch, with no word of damage',
    );
  };

  const flipped = (segment, index) => async (context) => {
    const byte = segment.bytes[index];
    const others = [byte ^ (1 << context.random.below(8)), byte ^ 0xff, '\n'.charCodeAt(0), 0];
    const bytes = Buffer.from(segment.bytes);
    bytes[index] = context.random.pick(others.filter((other) => other !== byte));
    const { number, batch } = segment.lines.find(({ end }) => end > index);
    const { ending, kept } = await openSpoilt(context, sample, segment, bytes);
    assert.deepEqual(
      [ending.kind, ending.file, ending.line, kept],
      [batch === lastBatch ? 'torn' : 'damaged', segment.name, number, recordsBefore(sample, segment, number).length],
    );
  };

  return sample.segments
    .toReversed()
    .flatMap((segment) => [
      ...segment.lines.slice(1).flatMap(({ number }) => REARRANGEMENTS.map((how) => rearranged(segment, number, how))),
      ...Array.from(segment.bytes, (_, index) => flipped(segment, index)),
    ]);
}
