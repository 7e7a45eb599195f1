// A team of three segments for the cases to damage, and what must hold when a window opens a damaged copy.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeLine } from '../../../src/journal/lines';
import { readJournal } from '../../../src/journal/reader';
import { openEngine } from '../../support/engine.mjs';
import { writeFiles } from '../../support/repository.mjs';
import { sendNote } from '../ledger.mjs';

/** A call's input is stored as the model gave it, so it can look like the start of a line, or like a whole later record. */
const LOOK_ALIKES = [{ crc: '00000000', and: 'more' }, JSON.parse(encodeLine({ seq: 99, batch: 99, commit: {} }))];

const storeCall = (team, input) =>
  team.commit('lead', ({ emit }) => {
    emit({ type: 'replied', member: 'lead', text: '', calls: [{ id: 'call', name: 'tool', input }] });
    emit({ type: 'call-finished', member: 'lead', call: 'call', output: '', failed: true });
  });

const SEGMENTS = [
  (engine) => engine.callTool('team_create', { team_name: 'crew' }),
  (engine) => sendNote(engine, 'with é, 😀 and a\nline end'),
  async (engine) => {
    await sendNote(engine, 'alone');
    await storeCall(engine.teams.current, LOOK_ALIKES);
    await Promise.all(['first', 'second', 'third'].map((label) => sendNote(engine, `${label} of a bätch`)));
  },
];

/** Gives the team's id and its `segments`. Each has its `name`, its `bytes` and its `lines`, read here without Muster. */
export async function writeSample(folders) {
  for (const write of SEGMENTS) {
    const engine = await openEngine(folders);
    await write(engine);
    await engine.teams.close();
  }
  const [id] = readdirSync(folders.storage);
  const segments = readdirSync(join(folders.storage, id)).map((name) => {
    const bytes = readFileSync(join(folders.storage, id, name));
    let end = 0;
    const lines = bytes
      .toString()
      .split(/(?<=\n)/)
      .map((text, index) => ({ ...JSON.parse(text), text, number: index + 1, end: (end += Buffer.byteLength(text)) }));
    return { name, bytes, lines };
  });
  return { id, segments, records: segments.flatMap(({ lines }) => lines.slice(1)) };
}

/** The records that come before a line. */
export function recordsBefore({ segments }, segment, number) {
  const earlier = segments.slice(0, segments.indexOf(segment)).flatMap(({ lines }) => lines.slice(1));
  return [...earlier, ...segment.lines.slice(1, Math.max(number - 1, 0))];
}

async function read(folder) {
  const commits = [];
  return { ending: await readJournal(folder, (commit) => commits.push(commit)), commits };
}

/**
 * Opens the sample with `bytes` in place of one segment's, repairs it if it is damaged, and writes to it. The team must go
 * on from the sample's first records, and no stored byte may change. Gives the ending and how many records were kept.
 */
export async function openSpoilt({ folders, count }, sample, spoilt, bytes) {
  const folder = join(folders.storage, sample.id);
  const files = Object.fromEntries(sample.segments.map((one) => [one.name, one === spoilt ? bytes : one.bytes]));
  writeFiles(folder, files);
  const { ending, commits } = await read(folder);
  const original = sample.records.slice(0, commits.length).map(({ commit }) => commit);
  assert.deepEqual(commits, original, 'doubled, reordered or changed: the records are not the first of the sample');
  count({ [ending.kind]: 1 });

  const engine = await openEngine(folders);
  const team = engine.teams.get(sample.id);
  assert.deepEqual(team.whyReadOnly, ending.kind === 'damaged' ? ending : undefined);
  const task = () => engine.callTool('team_task_create', { subject: 'too soon' }, { team: sample.id });
  if (team.whyReadOnly) assert.equal((await task()).error?.code, 'READ_ONLY');
  if (commits.length > 0) {
    const { id } = team.whyReadOnly ? await engine.teams.repair(team) : team;
    count({ repaired: id !== sample.id });
    assert.equal((await sendNote(engine, 'afterwards')).error, undefined);
    const after = await read(join(folders.storage, id));
    assert.deepEqual(after.ending, { kind: 'clean' }, `damaged by going on: ${JSON.stringify(after.ending)}`);
    assert.deepEqual(after.commits.slice(0, -1), commits, 'history changed by going on');
    assert.equal(after.commits.at(-1).events[0].message.content, 'note afterwards');
  }
  await engine.teams.close();
  assert.deepEqual(engine.faults, []);
  for (const [name, stored] of Object.entries(files))
    assert(readFileSync(join(folder, name)).equals(stored), `${name} has changed`);
  return { ending: { ...ending, file: ending.file?.slice(folder.length + 1) }, kept: commits.length };
}
