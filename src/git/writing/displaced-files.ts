// Which files of a work tree a write would remove or replace.
import type { BigIntStats } from 'node:fs';
import { fileAt, filesUnder, find, forEachYielding, readable, stampOf, type RawPath } from '../raw-paths';

export type Files = Map<RawPath, BigIntStats>;

/** Leaves out the paths at which there is no file. */
export async function filesAt(root: string, paths: RawPath[]): Promise<Files> {
  const files: Files = new Map();
  await forEachYielding(paths, (path) => {
    const stats = fileAt(root, path);
    if (stats) files.set(path, stats);
  });
  return files;
}

/** The files that are in the way of a file or folder in `incoming`, apart from those that `outgoing` removes anyway. */
export async function filesInTheWay(root: string, incoming: RawPath[], outgoing: Files): Promise<Files> {
  const paths = new Set<RawPath>();
  await forEachYielding(incoming, (path) => {
    if (!outgoing.has(path)) for (const other of obstaclesTo(root, path)) if (!outgoing.has(other)) paths.add(other);
  });
  if (paths.size === 0) return new Map();
  const known = new Set([...outgoing].map(identityOf));
  return new Map([...(await filesAt(root, [...paths]))].filter((file) => !known.has(identityOf(file))));
}

/** On a disk that ignores case, a file whose name is about to change only in case is found under both names. */
const identityOf = ([path, stats]: [RawPath, BigIntStats]): string =>
  `${readable(path).toLowerCase()} ${stampOf(stats) ?? ''}`;

function obstaclesTo(root: string, path: RawPath): RawPath[] {
  const found = find(root, path);
  switch (found.kind) {
    case 'nothing':
      return [];
    case 'file':
      return [path];
    case 'folder':
      return filesUnder(root, path);
    case 'blocked':
      return [found.parent];
  }
}
