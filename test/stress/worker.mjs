// The process that runs a part's cases. It reports each seed before the case starts, so that even a hang or a crash can
// be repeated.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import * as contention from './contention/index.mjs';
import * as limits from './input/limits.mjs';
import * as parsers from './input/fuzzing.mjs';
import * as kills from './kills/index.mjs';
import { givenOptions, say } from './processes.mjs';
import { seeded } from './random.mjs';
import * as repositories from './repositories/index.mjs';
import * as simulations from './simulation/index.mjs';
import * as corruption from './storage/corruption.mjs';
import * as cuts from './storage/cuts.mjs';
import * as diskFaults from './storage/disk-faults.mjs';

/**
 * A part has either `run`, which makes up a case from any seed, or `listCases`, which returns such a function for every
 * possible case. A case throws if it fails, and calls `count` to add what it encountered to the part's figures.
 */
const PARTS = {
  kills,
  cuts,
  corruption,
  'disk-faults': diskFaults,
  contention,
  simulations,
  repositories,
  parsers,
  limits,
};

const { part, first, last, step, scratch, programs, canMount } = givenOptions();
const figures = {};

function count(met) {
  for (const [name, times] of Object.entries(met)) figures[name] = (figures[name] ?? 0) + Number(times);
}

function freshFolders() {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
  const folders = { root: join(scratch, 'root'), storage: join(scratch, 'storage') };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true });
  return folders;
}

async function main() {
  const { run, listCases } = PARTS[part];
  const cases = await listCases?.({ random: seeded(0), folders: freshFolders() });
  for (let seed = first; seed <= Math.min(last ?? Infinity, cases?.length ?? Infinity); seed += step) {
    say({ seed });
    await (run ?? cases[seed - 1])({ seed, random: seeded(seed), folders: freshFolders(), programs, canMount, count });
    count({ cases: 1 });
  }
  say({ figures });
}

process.on('SIGTERM', () => process.exit(1));
process.on('SIGINT', () => process.exit(1));
process.on('uncaughtException', (error) => {
  // A case may add the `steps` that led to its failure.
  const detail = error.steps
    ? [...error.steps, '', error.stack].join('\n')
    : inspect(error, { depth: 4 }).slice(0, 8000);
  say({ failure: error.message, detail });
  process.exit(1);
});
void main();
