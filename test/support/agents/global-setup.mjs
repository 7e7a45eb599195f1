import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureAgentClis, pinnedManifest } from '../../../scripts/agent-clis.mjs';
import { build } from '../../../scripts/build.mjs';

export default async function setup(project) {
  const releases = project.name === 'oldest-agents' ? 'oldest' : 'newest';
  const path = ensureAgentClis(releases);
  const dist = await mkdtemp(join(tmpdir(), 'muster dist-'));
  await build({ outdir: dist });
  project.provide('agents', { dist, path, releases, pinned: pinnedManifest(releases).dependencies });
  return () => rm(dist, { recursive: true, force: true });
}
