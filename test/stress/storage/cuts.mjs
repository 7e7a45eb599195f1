// A case is the newest segment cut at one byte, from its first to its last.
import assert from 'node:assert/strict';
import { openSpoilt, recordsBefore, writeSample } from './sample.mjs';

export async function listCases({ folders }) {
  const sample = await writeSample(folders);
  const newest = sample.segments.at(-1);
  return Array.from({ length: newest.bytes.length + 1 }, (_, length) => async (context) => {
    const whole = newest.lines.filter(({ end }) => end <= length);
    const line = whole.length + 1;
    const isClean = whole.length === 0 || whole.at(-1).end === length;
    assert.deepEqual(await openSpoilt(context, sample, newest, newest.bytes.subarray(0, length)), {
      ending: isClean ? { kind: 'clean', file: undefined } : { kind: 'torn', file: newest.name, line },
      kept: recordsBefore(sample, newest, line).length,
    });
  });
}
