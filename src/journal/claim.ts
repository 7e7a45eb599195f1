// Becoming a journal's one writer. docs/internals/storage.md explains why the steps come in this order.
import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ExpectedError } from '../expected-error';
import { followChain } from './chain';
import type { Disk, OpenFile } from './disk';
import type { Damage, Ending, Newer } from './endings';
import { breakLease, hasLiveOwner, isLostToRival, takeLease, type Lease } from './lease';
import { FORMAT, type Owner } from './lines';
import { replay, type Accept } from './reader';
import { listSegments, segmentPath } from './segments';
import { Fenced, SegmentWriter } from './writer';

export interface Journal extends Pick<SegmentWriter, 'append' | 'synced' | 'close'> {
  /** Resolves if another owner takes over, also while nothing is being written. */
  readonly takenOver: Promise<void>;
}

export interface ClaimOptions {
  disk: Disk;
  accept: Accept;
  /** Take the journal even from an owner that is alive. */
  force?: boolean;
  owner?: Owner;
}

export type Claim = { kind: 'owned'; journal: Journal; ending: Ending } | { kind: 'held' } | Damage | Newer;

export async function createJournal(folder: string, disk: Disk, owner?: Owner): Promise<Journal> {
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  await mkdir(folder, { mode: 0o700 });
  await disk.syncFolder(dirname(folder));
  const claim = await claimJournal(folder, { disk, accept: () => undefined, owner });
  if (claim.kind !== 'owned') throw new ExpectedError(`${folder} is in use`);
  return claim.journal;
}

/** Replays the journal into `accept`, unless it is held or newer. Throws if the disk fails. */
export async function claimJournal(
  folder: string,
  { disk, accept, force = false, owner }: ClaimOptions,
): Promise<Claim> {
  const earlier = await listSegments(folder);
  const { problem } = await followChain(folder, earlier);
  if (problem?.kind === 'newer') return problem;
  const [newest = 0] = earlier;
  if (!force && (await hasLiveOwner(segmentPath(folder, newest)))) return { kind: 'held' };

  const path = segmentPath(folder, newest + 1);
  const nextPath = segmentPath(folder, newest + 2);
  const isFenced = (): boolean => statSync(nextPath, { throwIfNoEntry: false }) !== undefined;
  let lease: Lease | undefined;
  let file: OpenFile | undefined;
  const abandon = (): Promise<unknown> => Promise.allSettled([file?.close(), lease?.release()]);

  try {
    lease = await takeLease(path, isFenced);
    file = await disk.create(path);
    await disk.syncFolder(folder);
    await breakLease(segmentPath(folder, newest));

    const chain = await followChain(folder, earlier);
    const last = chain.links.at(-1);
    if (last) await disk.syncFile(last.file);
    const { ending, nextSeq, accepted } = await replay(chain, accept);
    if (ending.kind === 'damaged' || ending.kind === 'newer') {
      await abandon();
      return ending;
    }

    const writer = new SegmentWriter(file, isFenced, nextSeq);
    await writer.writeHeader({ format: FORMAT, previous: accepted, owner });
    return { kind: 'owned', journal: leased(writer, lease), ending };
  } catch (error) {
    await abandon();
    if (isLostToRival(error, path) || lostRace(error)) return { kind: 'held' };
    throw error;
  }
}

const lostRace = (error: unknown): boolean =>
  error instanceof Fenced || (error instanceof Error && 'code' in error && error.code === 'EEXIST');

const leased = (writer: SegmentWriter, lease: Lease): Journal => ({
  takenOver: lease.lost,
  append: (commit) => writer.append(commit),
  synced: () => writer.synced(),
  close: () => writer.close().finally(() => lease.release()),
});
