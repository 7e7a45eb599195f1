// The figures: what each is a ratio of, and its target.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from '../../scripts/build.mjs';
import { inTurn, median, sum } from './timing.mjs';

const OPENINGS = 5;
const SEEDS = [1, 2, 3];

export const TARGETS = {
  send: { atMost: 1.3 },
  'send-growth': { atMost: 1.2 },
  throughput: { atLeast: 0.2 },
  wake: { atMost: 5 },
  reopen: { atMost: 2.5 },
  stall: { atMost: 0.1 },
  memory: { atMost: 1.5 },
  makespan: { atMost: 1.1 },
  overhead: { atMost: 0 },
  task: { atMost: 5 },
  apply: { atMost: 3 },
  'apply-memory': { atMost: 0.5 },
  search: { atMost: 1.5 },
  list: { atMost: 2 },
  prompt: { atMost: 12 },
  activation: { atMost: 700 },
  sandbox: { atMost: 3 },
  'editor-send': { atMost: 1.5 },
  'editor-search': { atMost: 1.5 },
  'editor-list': { atMost: 2 },
  'editor-activation': { atMost: 700 },
};

export const rounded = (value) => Number(value.toPrecision(3));

export const ratio = (measured, baseline, unit) => ({
  value: measured / baseline,
  detail: `${rounded(measured)} ÷ ${rounded(baseline)} ${unit}`,
});

/** The highest of several cases, with the details of all. */
const worst = (cases) => ({
  value: Math.max(...cases.map(({ value }) => value)),
  detail: cases.map(({ detail }) => detail).join('; '),
});

async function send({ runOnCopy }) {
  const { bare, long, short } = await runOnCopy('measureSend');
  return { send: ratio(long, bare, 'ms'), 'send-growth': ratio(long, short, 'ms') };
}

async function throughput({ runOnCopy }) {
  const { bare, muster } = await runOnCopy('measureThroughput');
  return { throughput: ratio(muster, bare, 'a second') };
}

async function wake({ runOnCopy }) {
  const times = await runOnCopy('measureWake');
  return { wake: ratio(times.wake, times.bare, 'ms') };
}

async function reopen({ history, run, sizes }) {
  const cases = { reopen: [], stall: [], memory: [] };
  for (const kind of ['mail', 'work']) {
    const storage = await history(kind);
    const { parsed, opened } = await inTurn(OPENINGS, {
      parsed: () => run('measureParsing', { storage }),
      opened: () => run('measureOpening', { storage }),
    });
    if (parsed[0].events < sizes.events) throw new Error(`The history of ${kind} is too short.`);
    const typical = (samples, field) => median(samples.map((sample) => sample[field]));
    cases.reopen.push(ratio(typical(opened, 'ms'), typical(parsed, 'ms'), `ms of ${kind}`));
    cases.stall.push(ratio(typical(opened, 'stall'), typical(parsed, 'ms'), `ms of ${kind}`));
    cases.memory.push(ratio(typical(opened, 'heap') / 1e6, typical(parsed, 'bytes') / 1e6, `MB of ${kind}`));
  }
  return { reopen: worst(cases.reopen), stall: worst(cases.stall), memory: worst(cases.memory) };
}

async function makespan({ run, sizes: { tasks } }) {
  const goals = [];
  for (const seed of SEEDS) goals.push(await run('measureGoal', { tasks, seed }));
  const overheadOf = ({ requests }) => ({
    value: requests.overhead,
    detail: `${requests.overhead} of ${sum(Object.values(requests))} requests`,
  });
  return {
    makespan: worst(goals.map(({ ms, bound }) => ratio(ms / 1000, bound / 1000, 's'))),
    overhead: worst(goals.map(overheadOf)),
  };
}

async function task({ run, repository }) {
  const times = await run('measureTask', { root: await repository() });
  const { value, detail } = ratio(times.task, times.status, `ms, with ${times.calls} git calls`);
  return { task: { value, detail: `${detail}; ${rounded(times.withCheckout / 1000)} s with a first checkout` } };
}

async function apply({ run, repository, sizes: { files, changed } }) {
  const times = await run('measureApply', { root: await repository(), files, changed });
  return { apply: ratio(times.apply, times.bare, `ms for ${changed} files`) };
}

async function applyMemory({ run, scratch, sizes: { megabytes } }) {
  const root = join(scratch, 'large-file');
  await run('writeLargeFileRepository', { root, megabytes });
  const { growth, bytes } = await run('measureLargeApply', { root });
  return { 'apply-memory': ratio(growth / 1e6, bytes / 1e6, 'MB') };
}

async function search({ run, repository, sizes: { files } }) {
  const times = await run('measureSearch', { root: await repository(), files });
  return { search: ratio(times.search, times.grep, 'ms'), list: ratio(times.list, times.lsFiles, 'ms') };
}

async function prompt({ run }) {
  const { text, tools } = await run('measurePrompt');
  return { prompt: { value: (text + tools) / 1000, detail: `${text} bytes of text, ${tools} of tools` } };
}

/**
 * The other bundles load on first use, so they are not counted here. The run in the editor counts what is really
 * loaded.
 */
async function activation({ scratch }) {
  const outdir = join(scratch, 'dist');
  await build({ outdir, minify: true });
  const { size } = await stat(join(outdir, 'extension.js'));
  return { activation: { value: size / 1000, detail: 'extension.js' } };
}

/**
 * Each part takes the laboratory, makes one measurement, and returns `{ value, detail }` for each figure based on it.
 */
export const PARTS = {
  send,
  throughput,
  wake,
  reopen,
  makespan,
  task,
  apply,
  'apply-memory': applyMemory,
  search,
  prompt,
  activation,
};
