// A process that applies or undoes the change of a stored team, and is killed after it has renamed some of the files.
import fs from 'node:fs';
import { givenOptions } from '../stress/processes.mjs';
import { openEngine } from '../support/engine.mjs';

const { root, storage, settings, team, action, renames } = givenOptions();

let left = renames;
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (String(to).startsWith(root) && --left === 0) process.kill(process.pid, 'SIGKILL');
};

async function main() {
  const { teams } = await openEngine({ root, storage, settings });
  const { review } = (await teams.find(team)).integration;
  if (action) await review[action]();
  await teams.close();
}

void main();
