import { followChain, type Chain, type Link } from './chain';
import type { Ending } from './endings';
import { decodeLine, LINE_START, record, type Header } from './lines';
import { listSegments, readLines, segmentPath } from './segments';

/** How many possible record starts to try in one bad line. Each try reads the rest of the line. */
const MAX_STARTS = 64;

/** Takes what one record holds. If it throws, the record counts as damaged. */
export type Accept = (commit: unknown) => void;

export interface Replay {
  ending: Ending;
  nextSeq: number;
  /** Where the last whole record ends: the point that the next owner continues from. */
  accepted: Header['previous'];
  /** How many lines come before that point in its segment. */
  wholeLines: number;
}

export const NOTHING_READ: Replay = { ending: { kind: 'clean' }, nextSeq: 1, accepted: undefined, wholeLines: 0 };

/** Reads a journal without owning it. */
export async function readJournal(folder: string, accept: Accept): Promise<Ending> {
  const { ending } = await replay(await followChain(folder, await listSegments(folder)), accept);
  return ending;
}

/** Whether no segment has a line after its header: the journal is still being created, or its creation failed. */
export async function isBlank(folder: string): Promise<boolean> {
  for (const segment of (await listSegments(folder)).reverse()) {
    let wholeLines = 0;
    for await (const lines of readLines(segmentPath(folder, segment), Infinity)) {
      wholeLines += lines.filter(({ whole }) => whole).length;
      if (wholeLines > 1) return false;
    }
  }
  return true;
}

/** Goes on from where an `earlier` replay of the same journal ended. */
export async function replay({ links, problem }: Chain, accept: Accept, earlier = NOTHING_READ): Promise<Replay> {
  let result = earlier;
  for (const link of links.filter(({ segment }) => segment >= (earlier.accepted?.segment ?? 0))) {
    result = await replaySegment(link, result, accept);
    const { ending } = result;
    if (ending.kind === 'damaged') return result;
    if (ending.kind === 'torn' && link !== links.at(-1)) {
      return { ...result, ending: { ...ending, kind: 'damaged', cause: 'a record is corrupt or missing' } };
    }
  }
  return { ...result, ending: problem ?? result.ending };
}

async function replaySegment({ segment, file, length }: Link, earlier: Replay, accept: Accept): Promise<Replay> {
  let { nextSeq } = earlier;
  let [wholeLines, wholeBytes] =
    earlier.accepted?.segment === segment ? [earlier.wholeLines, earlier.accepted.length] : [0, 0];
  let amiss = false;
  const stop = (ending: Ending): Replay => ({ ending, nextSeq, accepted: { segment, length: wholeBytes }, wholeLines });
  const damaged = (cause: string): Replay => stop({ kind: 'damaged', file, line: wholeLines + 1, cause });

  for await (const lines of readLines(file, length, wholeBytes)) {
    for (const { bytes, whole } of lines) {
      if (wholeLines > 0) {
        const next = whole && !amiss ? decodeLine(bytes, record) : undefined;
        if (next?.seq !== nextSeq) {
          amiss = true;
          if (whole && holdsBatchAfter(bytes, nextSeq)) return damaged('a record is corrupt or missing');
          continue;
        }
        try {
          accept(next.commit);
        } catch (error) {
          return damaged(`its events cannot be applied (${String(error)})`);
        }
        nextSeq++;
      }
      wholeLines++;
      wholeBytes += bytes.length + 1;
    }
  }
  return stop(wholeBytes < length ? { kind: 'torn', file, line: wholeLines + 1 } : { kind: 'clean' });
}

/**
 * Whether `line` holds a record from a batch after `seq`. A batch is written only after the previous one was synced, so
 * that proves that record `seq` was once intact. The record may start in mid-line if the damage hit a line end. A
 * tool's input can look like a record too, but it reaches the end of its line only if that line was truncated.
 */
function holdsBatchAfter(line: Buffer, seq: number): boolean {
  let start = line.indexOf(LINE_START);
  for (let tries = 0; start >= 0 && tries < MAX_STARTS; tries++) {
    const found = decodeLine(line.subarray(start), record);
    if (found) return found.batch > seq;
    start = line.indexOf(LINE_START, start + 1);
  }
  return false;
}
