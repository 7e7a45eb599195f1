import { ExpectedError } from '../expected-error';
import type { OpenFile } from './disk';
import { encodeLine, type Header } from './lines';

/** Another owner has claimed the journal. What was not yet acknowledged may or may not have been kept. */
export class Fenced extends ExpectedError {
  static override readonly className = 'Fenced';

  constructor() {
    super('another window has taken over');
  }
}

/** Appends to one segment. Records that arrive while a batch is being synced form the next batch, and share one sync. */
export class SegmentWriter {
  /** The lines of the batch that has not gone to disk yet. */
  private gathering: string[] | undefined;
  /** Settles with the newest batch. Batches are chained, so after one has failed every later one fails too. */
  private newest = Promise.resolve();

  constructor(
    private readonly file: OpenFile,
    private readonly isFenced: () => boolean,
    private nextSeq: number,
  ) {}

  writeHeader(header: Header): Promise<void> {
    return this.write(encodeLine(header));
  }

  /** Adds one record, which is kept whole or not at all. `synced` says when it counts. */
  append(commit: unknown): void {
    const lines = (this.gathering ??= this.beginBatch());
    lines.push(encodeLine({ seq: this.nextSeq, batch: this.nextSeq - lines.length, commit }));
    this.nextSeq++;
  }

  /** Resolves once everything appended so far is durable. */
  synced(): Promise<void> {
    return this.newest;
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.newest]);
    await this.file.close();
  }

  private beginBatch(): string[] {
    const lines: string[] = [];
    this.newest = this.newest.then(() => {
      this.gathering = undefined;
      return this.write(lines.join(''));
    });
    return lines;
  }

  private async write(text: string): Promise<void> {
    await this.file.appendFile(text);
    await this.file.datasync();
    if (this.isFenced()) throw new Fenced();
  }
}
