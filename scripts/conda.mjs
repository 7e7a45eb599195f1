// Installs programs from conda-forge, each in a folder of its own.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, runProgram } from './prerequisites.mjs';

export const GET_CONDA = 'get micromamba from https://mamba.readthedocs.io';

/** A package's record is written after its files, so an install that was cut off has none. */
function isInstalled(prefix, name) {
  const records = join(prefix, 'conda-meta');
  return existsSync(records) && readdirSync(records).some((file) => file.startsWith(`${name}-`));
}

/** Returns whether the package ends up in `prefix`. It does not if this machine has no conda, or if conda fails. */
export function ensureFromConda(prefix, name, version) {
  if (isInstalled(prefix, name)) return true;
  const installer = findProgram(['micromamba', 'mamba', 'conda']);
  if (!installer) return false;
  console.log(`Installing ${name} ${version} in ${prefix}...`);
  rmSync(prefix, { recursive: true, force: true });
  const args = ['create', '-y', '--quiet', '-p', prefix, '--override-channels', '-c', 'conda-forge'];
  return runProgram(installer, [...args, `${name}=${version}`]).status === 0;
}
