// The files under a folder, by the names that git gives them. Nothing here goes through a symbolic link.
import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmdirSync,
  type BigIntStats,
} from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { canPin, OPEN_FILES } from '../workspace/pinned-paths';

/** A path from the top of a work tree, with one character for each byte, because it need not be UTF-8. */
export type RawPath = string;

export const rawPathsOf = (output: Buffer): RawPath[] => output.toString('latin1').split('\0').slice(0, -1);
export const asInput = (lines: string[]): Buffer => Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1');
export const readable = (path: RawPath): string => Buffer.from(path, 'latin1').toString();
export const rawPathOf = (path: string): RawPath => Buffer.from(path).toString('latin1');
export const locate = (root: string, path: RawPath): Buffer =>
  Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);

/**
 * Use this for every change to a worktree, where a running command can replace a folder with a link at any moment. On
 * Linux it opens the path's folders one by one, throws at a link, and gives `change` a name that stays inside the last
 * folder.
 */
export function changeAt(root: string, path: RawPath, change: (file: Buffer) => unknown): void {
  const slash = path.indexOf('/');
  if (!canPin || slash < 0) return void change(locate(root, path));
  const folder = locate(root, path.slice(0, slash));
  const handle = openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  const pinned = `${OPEN_FILES}/${handle}`;
  try {
    changeAt(pinned, path.slice(slash + 1), change);
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replaceAll(`${pinned}/`, () => `${folder.toString()}/`);
    throw error;
  } finally {
    closeSync(handle);
  }
}

/** Outermost first. */
export const parentsOf = (path: RawPath): RawPath[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

export const statOf = (file: Buffer | string): BigIntStats | undefined =>
  lstatSync(file, { bigint: true, throwIfNoEntry: false });

/** Changes when a file is edited or replaced, and not when it is renamed or linked. */
export const stampOf = (stats: BigIntStats | undefined): string | undefined =>
  stats && [stats.ino, stats.size, stats.mtimeNs, stats.mode].join(':');

export type Found =
  | { kind: 'nothing' | 'folder' }
  /** A link counts as a file. */
  | { kind: 'file'; stats: BigIntStats }
  /** One of the path's parents is a file or a link. */
  | { kind: 'blocked'; parent: RawPath };

export function find(root: string, path: RawPath): Found {
  for (const parent of parentsOf(path)) {
    const stats = statOf(locate(root, parent));
    if (!stats) return { kind: 'nothing' };
    if (!stats.isDirectory()) return { kind: 'blocked', parent };
  }
  const stats = statOf(locate(root, path));
  if (!stats) return { kind: 'nothing' };
  return stats.isDirectory() ? { kind: 'folder' } : { kind: 'file', stats };
}

export function fileAt(root: string, path: RawPath): BigIntStats | undefined {
  const found = find(root, path);
  return found.kind === 'file' ? found.stats : undefined;
}

const childrenOf = (root: string, folder: RawPath): RawPath[] =>
  readdirSync(locate(root, folder), 'latin1').map((name) => `${folder}/${name}`);

export const filesUnder = (root: string, folder: RawPath): RawPath[] =>
  childrenOf(root, folder).flatMap((path) =>
    statOf(locate(root, path))?.isDirectory() ? filesUnder(root, path) : path,
  );

/** Removes a folder that holds only folders. Throws if it finds a file. */
export function removeEmptyTree(root: string, folder: RawPath): void {
  for (const path of childrenOf(root, folder))
    if (statOf(locate(root, path))?.isDirectory()) removeEmptyTree(root, path);
  changeAt(root, folder, rmdirSync);
}

/** Creates the missing parents of a path at which `find` has found nothing. */
export function makeParents(root: string, path: RawPath, modes?: ReadonlyMap<RawPath, number>): void {
  for (const parent of parentsOf(path)) {
    if (statOf(locate(root, parent))) continue;
    const mode = modes?.get(parent);
    changeAt(root, parent, (folder) => mkdirSync(folder, { mode }));
    // The umask may have removed some bits of the mode.
    if (mode !== undefined) changeAt(root, `${parent}/.`, (folder) => chmodSync(folder, mode));
  }
}

/** Removes the folder at `path` and then its parents, as far as they are empty. */
export function pruneFolders(root: string, path: RawPath): void {
  for (const folder of [...parentsOf(path), path].reverse()) {
    if (find(root, folder).kind !== 'folder') continue;
    try {
      changeAt(root, folder, rmdirSync);
    } catch {
      return;
    }
  }
}

const SLICE_MS = 10;

/** Blocking calls are several times faster for many small files, so long as other work gets its turn between them. */
export async function forEachYielding<T>(items: Iterable<T>, step: (item: T) => unknown): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    await step(item);
    if (performance.now() - since < SLICE_MS) continue;
    await setImmediate();
    since = performance.now();
  }
}

const AT_ONCE = 16;

/**
 * Runs several steps at once, which suits steps that wait for the disk. If one fails, this rejects only after all
 * running steps have ended.
 */
export async function forEachConcurrently<T>(items: T[], step: (item: T) => Promise<unknown>): Promise<void> {
  const waiting = items.values();
  const work = async (): Promise<void> => {
    for (const item of waiting) await step(item);
  };
  for (const ending of await Promise.allSettled(Array.from({ length: AT_ONCE }, work)))
    if (ending.status === 'rejected') throw ending.reason;
}
