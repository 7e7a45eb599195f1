// Saves output that was too long to show. The files are outside every workspace and worktree.
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** These limits apply to each team. The oldest files are deleted first. */
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_FILES = 200;

export const outputFolderOf = (worktreeFolder: string, team: string): string => join(worktreeFolder, 'output', team);

export async function saveOutput(file: string, text: string): Promise<void> {
  const folder = dirname(file);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(file, text, { mode: 0o600 });
  const files = await Promise.all(
    (await readdir(folder)).map(async (name) => {
      const { size = 0, mtimeMs = 0 } = (await stat(join(folder, name)).catch(() => undefined)) ?? {};
      return { name, size, mtimeMs };
    }),
  );
  let bytes = 0;
  for (const [index, { name, size }] of files.sort((a, b) => b.mtimeMs - a.mtimeMs).entries()) {
    bytes += size;
    if (index >= MAX_FILES || bytes > MAX_BYTES) await rm(join(folder, name), { force: true });
  }
}
