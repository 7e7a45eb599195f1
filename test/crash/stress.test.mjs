// A slice of `npm run stress`: the same parts and checks, on a few seeds.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { bundlePrograms, runPart } from '../stress/runner.mjs';

/** `meets` names only what those seeds meet whatever the timing. */
const SLICES = [
  { part: 'contention', last: 1, meets: ['owners paused past the lease', 'notes acknowledged'] },
  { part: 'kills', last: 1, meets: ['kills', 'notes acknowledged'] },
  { part: 'simulations', last: 20, meets: ['finished', 'waiting for the user', 'power cuts', 'takeovers'] },
  { part: 'repositories', first: 17, last: 20, meets: ['Applies', 'passed tasks checked in a clone'] },
  { part: 'cuts', step: 100, meets: ['clean', 'torn'] },
  { part: 'corruption', step: 100, meets: ['torn', 'repaired'] },
  { part: 'disk-faults', step: 60, meets: ['power cuts', 'failed steps', 'full disks'] },
  { part: 'parsers', last: 15, meets: ['random inputs'] },
  { part: 'limits', step: 19, meets: ['accepted', 'refused', 'excessive fields'] },
];

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-stress-')));
let programs;
beforeAll(async () => void (programs = await bundlePrograms(folder)), 180_000);
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }), 180_000);

// Side by side, because the contending processes spend most of their time waiting for a lease.
test.concurrent.for(SLICES)('the stress run passes on a slice of $part', { timeout: 600_000 }, async (slice) => {
  const { part, meets, ...range } = slice;
  const figures = await runPart(part, { programs, folder, ...range });
  expect(meets.filter((name) => !figures[name])).toEqual([]);
});
