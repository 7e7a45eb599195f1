// Finds the valid bytes of a journal, by following each header's link to the previous segment, starting at the newest.
import { stat } from 'node:fs/promises';
import type { Damage, Newer } from './endings';
import { decodeLine, FORMAT, header, versioned, type Header, type Owner } from './lines';
import { readLines, segmentPath } from './segments';

export interface Link {
  segment: number;
  file: string;
  length: number;
  owner?: Owner;
}

export interface Chain {
  /** Oldest first. With a `problem`, only the segments before it. */
  links: Link[];
  problem?: Damage | Newer;
}

type Opening = { kind: 'valid'; header: Header } | { kind: 'unwritten' } | Damage | Newer;

async function readOpening(file: string): Promise<Opening> {
  for await (const [line] of readLines(file, Infinity)) {
    if (!line?.whole) break;
    const format = decodeLine(line.bytes, versioned)?.format;
    if (format !== undefined && format > FORMAT) return { kind: 'newer', file, format };
    const valid = decodeLine(line.bytes, header);
    return valid
      ? { kind: 'valid', header: valid }
      : { kind: 'damaged', file, line: 1, cause: 'its header is corrupt' };
  }
  return { kind: 'unwritten' };
}

/** `segments` are the numbers to consider, newest first. */
export async function followChain(folder: string, segments: number[]): Promise<Chain> {
  let chain: Chain = { links: [] };
  let wanted: Header['previous'];
  const breakAt = (problem: Damage): void => {
    chain = { links: [], problem };
    wanted = undefined;
  };
  const lost = (segment: number): Damage => ({
    kind: 'damaged',
    file: segmentPath(folder, segment),
    line: 1,
    cause: 'the file is missing or empty',
  });

  for (const segment of segments) {
    if (wanted && segment > wanted.segment) continue;
    if (wanted && segment < wanted.segment) breakAt(lost(wanted.segment));
    const file = segmentPath(folder, segment);
    const opening = await readOpening(file);
    if (opening.kind === 'newer') return { links: [], problem: opening };
    if (opening.kind === 'damaged') breakAt(opening);
    if (opening.kind !== 'valid') continue;
    const length = wanted?.length ?? (await stat(file)).size;
    chain.links.unshift({ segment, file, length, owner: opening.header.owner });
    wanted = opening.header.previous;
    if (!wanted) return chain;
  }
  if (wanted) breakAt(lost(wanted.segment));
  return chain;
}
