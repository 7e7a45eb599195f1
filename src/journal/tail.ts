// Reading a journal that another process writes, as `tail -f` does.
import { stat } from 'node:fs/promises';
import { followChain } from './chain';
import type { Ending } from './endings';
import type { Owner } from './lines';
import { NOTHING_READ, replay, type Accept } from './reader';
import { listSegments, segmentPath } from './segments';

/** Records that were already read are no longer valid: a new owner has excluded them, or the journal was deleted. */
export interface Rewound {
  kind: 'rewound';
}

export class JournalTail {
  /** Who writes or wrote the newest segment that has been read, if its header says. */
  owner?: Owner;
  /** A newer segment exists, whose owner has yet to write its header. */
  isBeingClaimed = false;
  private progress = NOTHING_READ;
  /** The newest segment and its size at the last read. */
  private extent = '';

  constructor(private readonly folder: string) {}

  /** Gives `accept` the records since the last call. A line that is still being written is reported as a torn tail. */
  async read(accept: Accept): Promise<Ending | Rewound> {
    const segments = await listSegments(this.folder);
    const [newest] = segments;
    const extent = newest === undefined ? '' : `${newest} ${(await stat(segmentPath(this.folder, newest))).size}`;
    if (extent === this.extent) return this.progress.ending;

    const chain = await followChain(this.folder, segments);
    const { accepted } = this.progress;
    if (
      accepted &&
      !chain.links.some(({ segment, length }) => segment === accepted.segment && length >= accepted.length)
    )
      return { kind: 'rewound' };
    this.progress = await replay(chain, accept, this.progress);
    this.owner = chain.links.at(-1)?.owner;
    this.isBeingClaimed = chain.links.at(-1)?.segment !== newest;
    this.extent = extent;
    return this.progress.ending;
  }
}
