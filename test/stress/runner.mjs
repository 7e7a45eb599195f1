// Bundles the stress run, and runs its parts in processes whose memory and time are capped.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { bundleForHost } from '../../scripts/build.mjs';
import { startProgram } from './processes.mjs';
import { removing } from './removals.mjs';
import { findMountingCommand } from './repositories/disk.mjs';

const PROGRAMS = {
  worker: 'worker.mjs',
  host: 'kills/host.mjs',
  contender: 'contention/contender.mjs',
  repositoryHost: 'repositories/host.mjs',
};
const HEAP_MB = 512;
const CASE_SECONDS = 300;

/**
 * `seeds` is the size of the full run, for a part that does not list its own cases. `meets` lists the situations that a
 * full run must encounter. It fails otherwise, because it would prove less than it claims. A part that `mounts` a disk
 * is told whether it can.
 */
export const PARTS = {
  kills: { seeds: 50, meets: ['kills before the goal was met', 'torn tails', 'commands cut off'] },
  cuts: { meets: ['clean', 'torn'] },
  corruption: { meets: ['torn', 'damaged', 'repaired'] },
  'disk-faults': { meets: ['failed steps', 'full disks', 'power cuts', 'calls refused'] },
  contention: { seeds: 8, meets: ['owners paused past the lease', 'writes stopped by the fence'] },
  simulations: {
    seeds: 10_000,
    meets: ['finished', 'waiting for the user', 'kills', 'power cuts', 'takeovers', 'disk failures', 'model failures'],
  },
  repositories: {
    seeds: 1000,
    mounts: true,
    meets: [
      'kills in git',
      'kills while writing in Apply',
      'kills while writing in Undo',
      'kills while writing in worktrees',
      'half-written folders recovered',
      "user's moves inside a step",
      'destroyed worktrees',
      'passed tasks checked in a clone',
      'saved branches',
    ],
  },
  parsers: { meets: ['floods', 'random inputs'] },
  limits: { meets: ['accepted', 'refused'] },
};

export class CaseFailure extends Error {
  constructor(part, seed, { failure, detail = failure }) {
    super(`${part} failed at seed ${seed}. To repeat it: npm run stress -- ${part} --seed ${seed}\n\n${detail}`);
    Object.assign(this, { seed, failure });
  }
}

/** Gives the programs' paths. With a `removal`, they lack that safeguard. */
export async function bundlePrograms(folder, removal) {
  const plugins = removal ? [removing(removal)] : [];
  const bundle = async ([name, entry]) => {
    const outfile = join(folder, `${name}.cjs`);
    await bundleForHost(join(import.meta.dirname, entry), outfile, { plugins });
    return [name, outfile];
  };
  return Object.fromEntries(await Promise.all(Object.entries(PROGRAMS).map(bundle)));
}

/** Runs the seeds from `first` to `last`, each `step` after the one before. Gives the figures, or throws a `CaseFailure`. */
export async function runPart(part, { programs, folder, first = 1, last = PARTS[part].seeds, step = 1, jobs = 1 }) {
  const under = PARTS[part].mounts ? findMountingCommand() : undefined;
  const canMount = under !== undefined;
  const workers = Array.from({ length: jobs }, (_, job) =>
    startProgram(
      programs.worker,
      {
        part,
        first: first + job * step,
        last,
        step: step * jobs,
        programs,
        canMount,
        scratch: join(folder, randomUUID()),
      },
      // With one thread, reads end in the order in which they began, so the same seed gives the same simulation.
      { flags: [`--max-old-space-size=${HEAP_MB}`], env: { UV_THREADPOOL_SIZE: '1' }, under },
    ),
  );
  try {
    const totals = {};
    for (const figures of await Promise.all(workers.map((worker) => figuresOf(part, worker)))) {
      for (const [name, times] of Object.entries(figures)) totals[name] = (totals[name] ?? 0) + times;
    }
    return totals;
  } finally {
    for (const worker of workers) end(worker);
    await Promise.all(workers.map(({ ended }) => ended));
  }
}

/**
 * A worker that is asked to end also ends its own programs. A worker that is stuck in a busy loop cannot respond to
 * that.
 */
function end(worker) {
  worker.signal('SIGTERM');
  setTimeout(worker.kill, 5000).unref();
}

async function figuresOf(part, worker) {
  let seed = 1;
  let isLate = false;
  const watchdog = setTimeout(() => ((isLate = true), end(worker)), CASE_SECONDS * 1000);
  try {
    for await (const fact of worker.facts) {
      watchdog.refresh();
      seed = fact.seed ?? seed;
      if (fact.figures) return fact.figures;
      if ('failure' in fact) throw new CaseFailure(part, seed, fact);
    }
  } finally {
    clearTimeout(watchdog);
  }
  const failure = isLate
    ? `It took more than ${CASE_SECONDS} s.`
    : `Its process ended early (${await worker.ended}): out of its ${HEAP_MB} MB, or waiting for what cannot come.`;
  throw new CaseFailure(part, seed, { failure });
}
