// What `npm test` runs beside the unit and crash tests. Every other editor, agent or tools test is in `npm run test:full`.
// These must fit, with the rest of `npm test` and all that it installs, in ten minutes on two cores.

export const MAIN_TESTS = ['test/editor/whole-goal.test.mjs', 'test/agents/pi.test.mjs'];

/** The unit, command and crash tests that are too slow for it. */
export const FULL_ONLY_TESTS = [
  'test/crash/long-run.test.mjs',
  'test/crash/merging.test.mjs',
  'test/unit/cli/waiting.test.mjs',
  'test/unit/merging/failing-base.test.mjs',
  'test/unit/merging/independent-review.test.mjs',
  'test/unit/merging/members-work.test.mjs',
  'test/unit/merging/trial.test.mjs',
];

/** The packages of the agent CLIs that those tests run. */
export const MAIN_CLIS = ['@earendil-works/pi-coding-agent'];

/** Set by `npm test` for its children, which then install only what the tests above need. */
export const MAIN_ONLY = 'MUSTER_MAIN_SUITE';

export const isMainOnly = () => process.env[MAIN_ONLY] === '1';
