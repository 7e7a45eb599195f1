// The engine as the extension wires it, in a folder of its own.
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { sleepAwake } from '../../src/workspace/sleep-awake';
import { modelInfo, openEngine } from '../support/engine.mjs';
import { partsOf } from '../support/script.mjs';
import { TEAMMATES } from './crew.mjs';

/**
 * The team uses no worktrees, because the folder may be inside Muster's own repository. No limit may delay a member.
 */
const SETTINGS = { isolation: 'shared', maxRunning: TEAMMATES.length, budget: { requests: Infinity } };

export const nameIn = ({ messages }) => /^Your name is (.*)\.$/m.exec(messages[0].text)[1];

/**
 * Gives what `use(engine)` gives, and fails if the engine logged a fault. `answer` gets each request as the model port
 * does: the tests' scripts read and keep whole conversations, which would cost more than what is measured.
 */
export async function inWindow({ scratch, root, storage, answer = () => 'Done.', model, settings }, use) {
  const folder = await mkdtemp(join(scratch, 'window-'));
  const places = { root: root ?? join(folder, 'project'), storage: storage ?? join(folder, 'teams') };
  await mkdir(places.root, { recursive: true });
  const info = modelInfo('test/scripted', model);
  async function* stream(request) {
    yield* partsOf(await answer(request));
  }
  const port = { list: async () => [info], open: async () => ({ info, stream }) };
  const engine = await openEngine({ ...places, port, sleep: sleepAwake, settings: { ...SETTINGS, ...settings } });
  try {
    const value = await use({ ...engine, ...places });
    if (engine.faults.length > 0) throw new AggregateError(engine.faults, 'The engine logged a fault.');
    return value;
  } finally {
    await engine.teams.close();
  }
}
