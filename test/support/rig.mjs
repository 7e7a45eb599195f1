// An engine on scratch folders that is cleaned up with the test, and fails the test if it logged a fault.
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { isBusy } from '../../src/team/merging/state';
import { openEngine } from './engine.mjs';
import { writeFiles } from './repository.mjs';

export function scratchFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-')));
  // Unlike `rmSync`, this lists the folder again on each try, so it outlasts an agent's child that is still writing.
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  writeFiles(folder, files);
  return folder;
}

/** Takes the options of `openEngine`, and `files` for the workspace. */
export async function startRig({ files, ...given } = {}) {
  const options = { root: given.root ?? scratchFolder(files), storage: given.storage ?? scratchFolder(), ...given };
  const engine = await openEngine(options);
  onTestFinished(async () => {
    await engine.muster.close();
    expect(engine.faults).toEqual([]);
  });
  const rig = {
    ...engine,
    root: options.root,
    storage: options.storage,
    get team() {
      return engine.teams.current ?? engine.teams.all()[0];
    },
    /** The value of a call that must succeed. */
    async ok(name, input, callOptions) {
      const result = await engine.callTool(name, input, callOptions);
      expect(result.error, name).toBeUndefined();
      return result.value;
    },
    /** The error of a call that must be refused. */
    async refused(name, input, callOptions) {
      const result = await engine.callTool(name, input, callOptions);
      expect(result.value, name).toBeUndefined();
      return result.error;
    },
    until: (condition) => rig.team.until(() => condition(rig.team.state)),
    rest: () => rig.until((state) => !isBusy(state)),
    requestsOf: (name) => engine.requests.filter(({ member }) => member === name),
    /** Another window on the same workspace. */
    secondWindow: (changed) => startRig({ ...options, ...changed }),
    async restart(changed) {
      await engine.teams.close();
      return rig.secondWindow(changed);
    },
  };
  return rig;
}
