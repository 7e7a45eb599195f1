// The folder of a staged write: `new/` has the files to come, `old/` those that they displace, and a manifest lists both.
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { realDisk } from '../../journal/disk';
import { retryWhileHeld } from '../../workspace/held-files';
import { ignoreMissing } from '../../workspace/workspace';
import { locate } from '../raw-paths';

const entry = z.object({
  path: z.string(),
  /** The stamp of the file that is displaced. */
  before: z.string().optional(),
  /** That file's name in `old/`, its stamp there, and its mode and id in git if it has them. */
  kept: z.object({ name: z.string(), stamp: z.string(), blob: z.string().optional() }).optional(),
  /** The stamp of the file that takes its place. */
  after: z.string().optional(),
});

const manifest = z.object({
  entries: z.array(entry),
  /** A submodule is an empty folder until it is checked out. */
  submodules: z.object({ added: z.array(z.string()), removed: z.array(z.string()) }),
  /**
   * The modes of the folders that this write, or the one that it undoes, may remove. A folder that is created again
   * gets its old mode back.
   */
  folderModes: z.array(z.tuple([z.string(), z.number()])).default([]),
});

export type Entry = z.infer<typeof entry>;
export type Manifest = z.infer<typeof manifest>;

/** The phase is the manifest's file name, so that moving on to the next needs no free space. */
const PHASES = ['staged', 'finished', 'rolling-back', 'rolled-back'] as const;
export type Phase = (typeof PHASES)[number];

const manifestFile = (folder: string, phase: Phase | 'draft'): string => join(folder, `${phase}.json`);

export const newFiles = (folder: string): string => join(folder, 'new');
export const oldFiles = (folder: string): string => join(folder, 'old');
export const keptFile = (folder: string, name: string): Buffer => locate(oldFiles(folder), name);

export async function saveManifest(folder: string, content: Manifest): Promise<void> {
  await writeFile(manifestFile(folder, 'draft'), JSON.stringify(content), { flush: true });
  await enterPhase(folder, 'draft', 'staged');
}

export async function enterPhase(folder: string, from: Phase | 'draft', to: Phase): Promise<void> {
  await retryWhileHeld(() => rename(manifestFile(folder, from), manifestFile(folder, to)));
  await realDisk.syncFolder(folder);
}

export async function readManifest(folder: string): Promise<(Manifest & { phase: Phase }) | undefined> {
  for (const phase of PHASES) {
    const text = await readFile(manifestFile(folder, phase), 'utf8').catch(ignoreMissing);
    if (text !== undefined) return { ...manifest.parse(JSON.parse(text)), phase };
  }
  return undefined;
}
