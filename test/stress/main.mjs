// The command line of `npm run stress`. docs/internals/reliability.md has the method.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { REMOVALS } from './removals.mjs';
import { findMountingCommand } from './repositories/disk.mjs';
import { bundlePrograms, CaseFailure, PARTS, runPart } from './runner.mjs';

const NAMES = [...Object.keys(PARTS), 'removals'];
const USAGE = `npm run stress -- [options] [parts]

The parts are ${NAMES.join(', ')}. The default is all.

  --seed N         Only the case with this seed
  --count N        That many cases, from --seed or from the first
  --jobs N         Processes side by side. The default is one a core
  --without NAME   Run without one safeguard: ${Object.keys(REMOVALS).join(', ')}`;

function readOptions() {
  const options = Object.fromEntries(['seed', 'count', 'jobs', 'without'].map((name) => [name, { type: 'string' }]));
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const { without, ...numbers } = values;
  const isValid =
    positionals.every((name) => NAMES.includes(name)) &&
    Object.values(numbers).every((text) => /^[1-9]\d{0,14}$/.test(text)) &&
    (without === undefined || Object.hasOwn(REMOVALS, without));
  if (!isValid) throw new Error('No such part, number or safeguard.');
  const { seed = 1, count = numbers.seed && 1, jobs = availableParallelism() } = numbers;
  return {
    names: positionals.length > 0 ? positionals : NAMES,
    removal: REMOVALS[without],
    range: { first: Number(seed), last: count && Number(seed) + Number(count) - 1, jobs: Number(jobs) },
  };
}

/** Prints how one step went, and how long it took. */
async function report(title, step) {
  const started = performance.now();
  const [mark, text] = await step().then(
    (summary) => ['✓', summary],
    (error) => ((process.exitCode = 1), ['✗', error.message]),
  );
  console.log(`${mark} ${title} (${Math.round((performance.now() - started) / 1000)} s): ${text}`);
}

async function summaryOf(part, options) {
  const figures = await runPart(part, options);
  const unmet = (options.last ? ['cases'] : PARTS[part].meets).filter((name) => !figures[name]);
  if (unmet.length > 0) throw new Error(`It met no ${unmet.join(', ')}.`);
  return Object.entries(figures)
    .map(([name, times]) => `${times.toLocaleString('en')} ${name}`)
    .join(', ');
}

async function catchRemoval(name, folder) {
  const { caughtBy, as, needsFullDisk } = REMOVALS[name];
  if (needsFullDisk && !findMountingCommand())
    throw new Error('Only a full disk shows it, and this system lets none be mounted.');
  const programs = await bundlePrograms(join(folder, name), REMOVALS[name]);
  try {
    await runPart(caughtBy, { programs, folder });
  } catch (error) {
    if (!(error instanceof CaseFailure && as.test(error.failure))) throw error;
    return `caught by ${caughtBy} at seed ${error.seed}: ${error.failure.split('\n')[0].slice(0, 100)}`;
  }
  throw new Error(`${caughtBy} did not notice.`);
}

export async function main() {
  let options;
  try {
    options = readOptions();
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-stress-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  process.on('SIGINT', () => process.exit(130));

  const programs = await bundlePrograms(folder, options.removal);
  for (const part of options.names) {
    if (part !== 'removals') await report(part, () => summaryOf(part, { programs, folder, ...options.range }));
    else for (const name of Object.keys(REMOVALS)) await report(`without ${name}`, () => catchRemoval(name, folder));
  }
}
