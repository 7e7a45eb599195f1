// Opening a stored team, and its baseline. Each is the first thing that its process does, as it is in a new window.
import { readdir, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseLines, segmentsIn } from './bare.mjs';
import { sum, timed, watchingLoop } from './timing.mjs';
import { inWindow } from './window.mjs';

function heapBytes() {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

export async function measureParsing({ storage }) {
  const segments = await segmentsIn(storage);
  let records;
  heapBytes();
  const ms = await timed(async () => (records = await parseLines(segments)))();
  const sizes = await Promise.all(segments.map(async (segment) => (await stat(segment)).size));
  return { ms, bytes: sum(sizes), events: sum(records.map(({ commit }) => commit?.events.length ?? 0)) };
}

/** The team's files are moved into place after the engine has started, so that only opening the team is measured. */
export const measureOpening = ({ scratch, storage: kept }) =>
  inWindow({ scratch }, async ({ teams, storage }) => {
    const [id] = await readdir(kept);
    await rename(join(kept, id), join(storage, id));
    const before = heapBytes();
    const { value: ms, longest: stall } = await watchingLoop(timed(() => teams.load()));
    const heap = heapBytes() - before;
    const { restriction } = teams.get(id);
    if (restriction) throw new Error(`The team did not open for writing: ${JSON.stringify(restriction)}`);
    await teams.close();
    await rename(join(storage, id), join(kept, id));
    return { ms, stall, heap };
  });
