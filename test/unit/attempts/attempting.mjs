// A team of attempts on a real repository.
import { attemptViews } from '../../../src/presentation/attempts';
import { attempting, preferring, scriptOf } from '../../support/attempts.mjs';
import { git, initRepository } from '../../support/repository.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { commands, write } from '../merging/workshop.mjs';

export const GOAL = 'Add the answer';

export const answering = (text) => attempting(write('answer.txt', `${text}\n`));
export const breaking = attempting(write('bad', 'x\n'));
export const never = () => new Promise(() => undefined);

/** `attempts` has a script for each. `others` are those of the judge, the reviewer and the lead. */
export async function startAttempts(attempts, { others, wishes, settings, ...options } = {}) {
  const rig = await startRig({
    root: initRepository(scratchFolder({ 'a.txt': 'a\n' })),
    script: scriptOf(attempts, { judge: preferring('good'), ...others }),
    settings: { permissions: 'auto', projectCommands: commands({ check: 'test ! -e bad' }), ...settings },
    ...options,
  });
  const { state } = await rig.goal(GOAL, { attempts: wishes ?? attempts.length });
  return Object.assign(rig, {
    state,
    views: () => attemptViews(state),
    statuses: () => attemptViews(state).map(({ status }) => status),
    /** Gives the report. */
    finished: () => rig.until(({ goals }) => goals.at(-1).report).then(() => state.goals.at(-1).report),
    inResult: (path) => git(rig.root, 'show', `${state.result.tip}:${path}`),
    changed: async () => (await rig.team.integration.review.diff()).changes.map(({ path }) => path),
    askers: () => [...new Set(rig.requests.map(({ member }) => member))].sort(),
  });
}
