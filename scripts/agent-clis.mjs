// Installs the pinned agent CLIs that the tests run. The machine's own are never used.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { cache, ensureCodeServer, findProgram, Missing, runProgram } from './prerequisites.mjs';
import { root } from './project.mjs';

const pinned = join(root, 'test/support/agents/clis');

/** Gives the folders for PATH: that of the CLIs, and that of code-server's Node, since some of them need Node 22. */
export function ensureAgentClis() {
  const digest = createHash('sha256')
    .update(readFileSync(join(pinned, 'package.json')))
    .digest('hex');
  const folder = join(cache, `agents-${digest.slice(0, 12)}`);
  const path = [join(folder, 'node_modules/.bin'), dirname(ensureCodeServer()[0])];
  const finished = join(folder, 'installed');
  if (existsSync(finished)) return path;

  console.log(`Installing the agent CLIs in ${folder}...`);
  cpSync(pinned, folder, { recursive: true });
  const env = { ...process.env, PATH: [path[1], process.env.PATH].join(delimiter) };
  if (runProgram(findProgram(['npm']), ['install', '--no-audit', '--no-fund'], { cwd: folder, env }).status !== 0)
    throw new Missing(
      `The agent CLIs could not be installed: run \`npm install\` in ${folder}, and mend what it reports.`,
    );
  writeFileSync(finished, '');
  return path;
}
