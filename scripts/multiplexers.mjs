// Finds or installs the terminal multiplexers that the tests place agents in.
// Neither Debian nor conda-forge has WezTerm.
import { join } from 'node:path';
import { ensureFromConda, GET_CONDA } from './conda.mjs';
import { cache, ensureProgram, findProgram, Missing } from './prerequisites.mjs';

const VERSIONS = { tmux: '3.6a', zellij: '0.43.1' };

/** Gives the program's path: the one on PATH, else a pinned release from conda-forge, else the system's package. */
export function ensureMultiplexer(name) {
  const onPath = findProgram([name]);
  if (onPath) return onPath;
  const prefix = join(cache, `${name}-${VERSIONS[name]}`);
  if (ensureFromConda(prefix, name, VERSIONS[name])) return join(prefix, 'bin', name);
  if (name === 'tmux') return ensureProgram(name);
  throw new Missing(`The tests need ${name}: put it on PATH, or ${GET_CONDA}.`);
}

/** Call it before tests that run side by side, so that no two install at once. */
export const ensureMultiplexers = () => Object.keys(VERSIONS).map(ensureMultiplexer);
