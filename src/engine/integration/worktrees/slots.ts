// Assigns the paths of worktrees. They are numbered and reused, because agent CLIs ask for trust once per path.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GitError } from '../../../git/git';
import { isInside, realTarget } from '../../../workspace/paths';
import { ignoreMissing } from '../../../workspace/workspace';

/** Ten ports for each worktree, below the range that operating systems assign automatically. */
const PORTS = { first: 20_000, each: 10, blocks: 1200 };

const OWNER = '.owner';
const ownerFile = (folder: string): string => folder + OWNER;

const hashOf = (repository: string): string => createHash('sha256').update(repository).digest('hex').slice(0, 8);

/** Gives the slot that the team's `holder` has claimed before, or else the first that is free. */
export async function claimSlot(
  home: string,
  repository: string,
  team: string,
  holder: string,
): Promise<{ folder: string; port: number }> {
  if (isInside(repository, await realTarget(home))) {
    throw new GitError(
      `Worktrees cannot be inside the repository. Set muster.worktreeFolder to a folder outside ${repository}.`,
    );
  }
  const hash = hashOf(repository);
  await mkdir(join(home, hash), { recursive: true, mode: 0o700 });
  const parent = await realpath(join(home, hash));
  for (let number = 1; ; number++) {
    const folder = join(parent, String(number));
    if (!(await claim(folder, `${team} ${holder}`))) continue;
    return { folder, port: PORTS.first + ((parseInt(hash, 16) + number) % PORTS.blocks) * PORTS.each };
  }
}

async function claim(folder: string, owner: string): Promise<boolean> {
  const file = ownerFile(folder);
  // A folder that nobody owns is not Muster's to erase.
  if (existsSync(folder) && !existsSync(file)) return false;
  try {
    await writeFile(file, owner, { flag: 'wx' });
    return true;
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'EEXIST')
      return (await readFile(file, 'utf8')) === owner;
    // A full disk leaves the owner file empty, and then nobody could ever claim the slot.
    await rm(file, { force: true });
    throw error;
  }
}

/** All the folders that a team has claimed, including those that its journal never recorded or has since removed. */
export async function slotsOf(home: string, repository: string, team: string): Promise<string[]> {
  const parent = join(home, hashOf(repository));
  const folders: string[] = [];
  for (const name of (await readdir(parent).catch(ignoreMissing)) ?? []) {
    const owner = name.endsWith(OWNER) ? await readFile(join(parent, name), 'utf8').catch(ignoreMissing) : undefined;
    if (owner?.startsWith(`${team} `)) folders.push(join(parent, name.slice(0, -OWNER.length)));
  }
  return folders;
}

export const passSlotOn = (folder: string, team: string, holder: string): Promise<void> =>
  writeFile(ownerFile(folder), `${team} ${holder}`);

export const releaseSlot = (folder: string): Promise<void> => rm(ownerFile(folder), { force: true });
