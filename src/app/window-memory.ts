// A window shares the user's lasting answers with the command. What it has on display, it keeps to itself.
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
 * Release 0.1 kept the answers in `own`. They are copied once, so that one which the user takes back stays taken back.
 * An answer that was given to the command is the newer one.
 */
export async function shareAnswers(own: Memory, shared: SharedMemory): Promise<void> {
  shared.check();
  if (own.get(WERE_SHARED) || SHARED_KEYS.every((key) => own.get(key) === undefined)) return;
  const earlier = consentsIn(own);
  await addConsents(shared, { ...earlier, settings: { ...earlier.settings, ...consentsIn(shared).settings } });
  await shared.change(answeredCommands.key, (newer) => newer ?? answeredCommands.get(own));
  await own.update(WERE_SHARED, true);
}
