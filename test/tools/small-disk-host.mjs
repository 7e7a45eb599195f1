// In a mount namespace of its own: moves a folder onto a small disk, then applies and undoes a stored team's change.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { givenOptions, say } from '../stress/processes.mjs';
import { mountDisk } from '../stress/repositories/disk.mjs';
import { openEngine } from '../support/engine.mjs';
import { filesOf, git } from '../support/repository.mjs';

const { root, storage, settings, mounted, steps } = givenOptions();

function moveOntoDisk(folder) {
  const copy = mkdtempSync(join(tmpdir(), 'muster-'));
  cpSync(folder, copy, { recursive: true });
  const disk = mountDisk(folder);
  cpSync(copy, folder, { recursive: true });
  rmSync(copy, { recursive: true });
  return disk;
}

async function main() {
  const disk = moveOntoDisk(mounted);
  const { teams } = await openEngine({ root, storage, settings });
  const { review } = teams.all()[0].integration;
  for (const { action, bytesLeft } of steps) {
    if (bytesLeft !== undefined) disk.fill(bytesLeft);
    const refusal = await review[action]().then(
      () => undefined,
      ({ message }) => message,
    );
    disk.free();
    const files = Object.entries(filesOf(root)).filter(([path]) => !path.startsWith('.muster-'));
    say({ refusal, files: Object.fromEntries(files), status: git(root, 'status', '--porcelain') });
  }
  await teams.close();
}

void main();
