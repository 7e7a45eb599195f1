// Finds or installs the terminal multiplexers that the tests place agents in.
// Neither Debian nor conda-forge has WezTerm.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cache, findProgram, Missing, runProgram } from './prerequisites.mjs';

const VERSIONS = { tmux: '3.6a', zellij: '0.43.1' };

/** Gives the program's path: the one on PATH, or else a pinned release from conda-forge. */
export function ensureMultiplexer(name) {
  const onPath = findProgram([name]);
  if (onPath) return onPath;

  const prefix = join(cache, `${name}-${VERSIONS[name]}`);
  const program = join(prefix, 'bin', name);
  const records = join(prefix, 'conda-meta');
  // A package's record is written after its files, so an install that was cut off has none.
  if (existsSync(records) && readdirSync(records).some((file) => file.startsWith(`${name}-`))) return program;

  const installer = findProgram(['micromamba', 'mamba', 'conda']);
  if (installer) {
    console.log(`Installing ${name} ${VERSIONS[name]} in ${prefix}...`);
    rmSync(prefix, { recursive: true, force: true });
    const args = ['create', '-y', '--quiet', '-p', prefix, '--override-channels', '-c', 'conda-forge'];
    if (runProgram(installer, [...args, `${name}=${VERSIONS[name]}`]).status === 0) return program;
  }
  throw new Missing(`The tests need ${name}: put it on PATH, or get micromamba from https://mamba.readthedocs.io.`);
}

/** Call it before tests that run side by side, so that no two install at once. */
export const ensureMultiplexers = () => Object.keys(VERSIONS).map(ensureMultiplexer);
