import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureAgentClis } from '../../../scripts/agent-clis.mjs';
import { build } from '../../../scripts/build.mjs';

export default async function setup(project) {
  const path = ensureAgentClis();
  const dist = await mkdtemp(join(tmpdir(), 'muster dist-'));
  await build({ outdir: dist });
  project.provide('agents', { dist, path });
  return () => rm(dist, { recursive: true, force: true });
}
