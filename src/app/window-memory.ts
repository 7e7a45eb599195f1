// A window shares the user's remembered answers with the `muster` command. Its display state stays private to it.
import { addConsents, answeredCommands, consentsIn, storedConsents, type Memory } from './memory';
import type { SharedMemory } from './shared-memory';

const SHARED_KEYS = [storedConsents.key, answeredCommands.key];
const WERE_SHARED = 'muster.answersShared';

/** `own` is the editor's state for the workspace. */
export function windowMemory(own: Memory, shared: SharedMemory): Memory {
  const memoryOf = (key: string): Memory => (SHARED_KEYS.includes(key) ? shared : own);
  return {
    get: (key) => memoryOf(key).get(key),
    update: (key, value) => memoryOf(key).update(key, value),
    change: (key, next) => (SHARED_KEYS.includes(key) ? shared.change(key, next) : own.update(key, next(own.get(key)))),
  };
}

/**
 * Release 0.1 kept the answers in `own`. They are copied only once, so that an answer which the user withdraws does not
 * come back. Where both have an answer, the shared one is newer and wins.
 */
export async function shareAnswers(own: Memory, shared: SharedMemory): Promise<void> {
  shared.check();
  if (own.get(WERE_SHARED) || SHARED_KEYS.every((key) => own.get(key) === undefined)) return;
  const earlier = consentsIn(own);
  await addConsents(shared, { ...earlier, settings: { ...earlier.settings, ...consentsIn(shared).settings } });
  await shared.change(answeredCommands.key, (newer) => newer ?? answeredCommands.get(own));
  await own.update(WERE_SHARED, true);
}
