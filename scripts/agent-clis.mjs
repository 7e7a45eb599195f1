// Installs the pinned agent CLIs that the tests run. The machine's own are never used.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ensureCodeServer } from './code-server-install.mjs';
import { isMainOnly, MAIN_CLIS } from './main-suite.mjs';
import { cache, findProgram, Missing, runProgram } from './prerequisites.mjs';
import { root } from './project.mjs';

const PINS = {
  newest: 'test/support/agents/clis/package.json',
  oldest: 'test/support/agents/clis/oldest/package.json',
};

export const pinnedManifest = (releases) => JSON.parse(readFileSync(join(root, PINS[releases]), 'utf8'));

/** The text of a package.json with the CLIs that this run needs. */
function wantedManifest(releases) {
  const pinned = pinnedManifest(releases);
  const wanted = Object.entries(pinned.dependencies).filter(([name]) => !isMainOnly() || MAIN_CLIS.includes(name));
  return `${JSON.stringify({ ...pinned, dependencies: Object.fromEntries(wanted) }, undefined, 2)}\n`;
}

/** Gives the folders for PATH: that of the CLIs, and that of code-server's Node, since some of them need Node 22. */
export function ensureAgentClis(releases = 'newest') {
  const manifest = wantedManifest(releases);
  const digest = createHash('sha256').update(manifest).digest('hex');
  const folder = join(cache, `agents-${digest.slice(0, 12)}`);
  const path = [join(folder, 'node_modules/.bin'), dirname(ensureCodeServer()[0])];
  const finished = join(folder, 'installed');
  if (existsSync(finished)) return path;

  console.log(`Installing the agent CLIs in ${folder}...`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), manifest);
  const env = { ...process.env, PATH: [path[1], process.env.PATH].join(delimiter) };
  if (runProgram(findProgram(['npm']), ['install', '--no-audit', '--no-fund'], { cwd: folder, env }).status !== 0)
    throw new Missing(
      `The agent CLIs could not be installed: run \`npm install\` in ${folder}, and fix what it reports.`,
    );
  writeFileSync(finished, '');
  return path;
}
