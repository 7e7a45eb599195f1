// Where each workspace's teams are. The editor's own storage path changes when a folder moves, is cloned again or
// becomes multi-root, and gains a suffix in a second window, so the first one seen is recorded in global storage.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { ExpectedError } from '../../expected-error';
import { isLeased } from '../../journal/lease';
import { retryWhileHeld } from '../../workspace/held-files';
import { replaceFile } from '../../workspace/replace-file';
import { ignoreMissing } from '../../workspace/workspace';

const location = z.object({ folder: z.string(), teams: z.string() });
type Location = z.infer<typeof location>;

/** Teams whose workspace folder is no longer where it was. */
export interface OrphanedTeams extends Location {
  ids: string[];
}

async function readLocation(file: string): Promise<Location> {
  const text = await readFile(file, 'utf8');
  try {
    return location.parse(JSON.parse(text));
  } catch {
    throw new ExpectedError(
      `${file} records where this folder's teams are stored, but it cannot be read. Restore or delete it.`,
    );
  }
}

/** The folder that holds the teams of the workspace at `folder`. `storage` is the editor's present path for it. */
export async function locateTeams(globalStorage: string, folder: string, storage: string): Promise<string> {
  const file = join(
    globalStorage,
    'workspaces',
    `${createHash('sha256').update(folder).digest('hex').slice(0, 32)}.json`,
  );
  const recorded = await readLocation(file).catch(ignoreMissing);
  if (recorded) return recorded.teams;

  const unsuffixed = dirname(storage).replace(/(?<=\w)-\d+$/, '');
  const teams = join(unsuffixed, basename(storage), 'teams');
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await replaceFile(file, Buffer.from(JSON.stringify({ folder, teams })));
  return teams;
}

/** `own` is this workspace's folder of teams. */
export async function findOrphanedTeams(globalStorage: string, own: string): Promise<OrphanedTeams[]> {
  const index = join(globalStorage, 'workspaces');
  const orphaned: OrphanedTeams[] = [];
  for (const name of (await readdir(index).catch(ignoreMissing)) ?? []) {
    const found = await readLocation(join(index, name)).catch(() => undefined);
    if (!found || found.teams === own || existsSync(found.folder)) continue;
    const entries = (await readdir(found.teams, { withFileTypes: true }).catch(ignoreMissing)) ?? [];
    const ids = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
    if (ids.length > 0) orphaned.push({ ...found, ids });
  }
  return orphaned;
}

export async function adoptOrphanedTeams({ folder, teams, ids }: OrphanedTeams, own: string): Promise<void> {
  for (const id of ids) {
    if (await isLeased(join(teams, id)))
      throw new ExpectedError(`A window on ${folder} is still running a team. Close it first.`);
  }
  await mkdir(own, { recursive: true, mode: 0o700 });
  for (const id of ids) await retryWhileHeld(() => rename(join(teams, id), join(own, id)));
}
