// Builds the `muster` command once, for the tests that run it.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildPrograms } from '../../scripts/build.mjs';

export default async function setup(project) {
  const outdir = await mkdtemp(join(tmpdir(), 'muster dist-'));
  await buildPrograms(outdir);
  project.provide('commandDist', outdir);
  return () => rm(outdir, { recursive: true, force: true });
}
