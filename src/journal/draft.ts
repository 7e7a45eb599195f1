import { createJournal, type Journal } from './claim';
import type { Disk } from './disk';
import type { Owner } from './lines';

/** A journal that begins with `founding`, and is created only when another record is appended. */
export function draftJournal(folder: string, disk: Disk, founding: unknown, owner?: Owner): Journal {
  let created: Promise<Journal> | undefined;
  let journal: Journal | undefined;
  const waiting = [founding];
  let onTakenOver: () => void;

  async function create(): Promise<Journal> {
    journal = await createJournal(folder, disk, owner);
    for (const record of waiting.splice(0)) journal.append(record);
    void journal.takenOver.then(onTakenOver);
    return journal;
  }

  return {
    takenOver: new Promise((resolve) => (onTakenOver = resolve)),
    append(record) {
      if (journal) journal.append(record);
      else waiting.push(record);
      created ??= create();
    },
    synced: async () => (await created)?.synced(),
    close: async () => (await created?.catch(() => undefined))?.close(),
  };
}
