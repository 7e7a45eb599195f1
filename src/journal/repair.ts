import { rm } from 'node:fs/promises';
import { createJournal } from './claim';
import type { Disk } from './disk';
import { readJournal, type Accept } from './reader';

/**
 * Copies the records before the damage into a new journal, followed by those that `closing` then gives.
 * The original is only read, and a copy that fails is removed.
 */
export async function copyIntactRecords(
  from: string,
  to: string,
  { disk, accept, closing }: { disk: Disk; accept: Accept; closing: () => unknown[] },
): Promise<void> {
  const intact: unknown[] = [];
  await readJournal(from, (commit) => {
    accept(commit);
    intact.push(commit);
  });
  try {
    const copy = await createJournal(to, disk);
    for (const commit of [...intact, ...closing()]) copy.append(commit);
    await copy.synced().finally(() => copy.close());
  } catch (error) {
    await rm(to, { recursive: true, force: true });
    throw error;
  }
}
