import { createJournal } from './claim';
import type { Disk } from './disk';
import { readJournal, type Accept } from './reader';

/** Copies the records before the damage into a new journal. The original is only read. */
export async function copyIntactRecords(from: string, to: string, disk: Disk, accept: Accept): Promise<void> {
  const intact: unknown[] = [];
  await readJournal(from, (commit) => {
    accept(commit);
    intact.push(commit);
  });
  const copy = await createJournal(to, disk);
  for (const commit of intact) copy.append(commit);
  await copy.synced().finally(() => copy.close());
}
