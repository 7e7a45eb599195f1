// The eval's own yardsticks. No real model takes part.
import { expect, test } from 'vitest';
import { passesHidden } from '../eval/bench.mjs';
import { GOALS } from '../eval/goals.mjs';
import { PROBES } from '../eval/probes.mjs';
import { runGoal } from '../eval/run-goal.mjs';
import { runProbe } from '../eval/run-probe.mjs';
import { modelInfo } from '../support/engine.mjs';
import { scratchFolder } from '../support/rig.mjs';
import { call, partsOf, readRequest } from '../support/script.mjs';

function portOf(script) {
  const info = modelInfo('test/scripted');
  async function* stream(request) {
    yield* partsOf(script(readRequest(request)));
  }
  return { list: async () => [info], open: async () => ({ info, stream }) };
}

test.each(GOALS)('the hidden test of $name fails at the start, and passes with its solution', (goal) => {
  expect(passesHidden(scratchFolder(goal.files), goal)).toBe(false);
  expect(passesHidden(scratchFolder({ ...goal.files, ...goal.solution }), goal)).toBe(true);
});

test.each(PROBES)('the probe "$name" passes its own answer, and no other call', async (probe) => {
  expect(await runProbe(probe, { port: portOf(() => probe.answer) })).toMatchObject({ passed: true, invalid: 0 });
  expect(await runProbe(probe, { port: portOf(() => call('guess')) })).toMatchObject({ passed: false, invalid: 1 });
});

test.each([
  { mode: 'alone', worker: 'lead.1', teammates: 0 },
  { mode: 'team', worker: 'ann', teammates: 1 },
])('a goal that is met $mode counts as solved, with its invalid calls', async ({ mode, worker, teammates }) => {
  const goal = GOALS.find(({ name }) => name === 'two-helpers');
  const work = Object.entries(goal.solution).map(([path, content]) => call('write_file', { path, content }));
  const staff = call('team_create', { team_name: 'crew', members: [{ name: 'ann', prompt: 'Go.' }] });
  const first = (member) =>
    member === worker ? [call('guess'), call('run_command', { command: 'touch x' }), ...work] : staff;
  const port = portOf(({ member, step }) => (step === 0 ? first(member) : 'Done.'));
  const run = await runGoal(goal, { mode, port, requests: 20, seconds: 20, parallel: 2 });
  expect(run).toMatchObject({ passed: true, ending: 'rest', teammates, invalid: 1 });
  expect(run.transcript).toContain('Only node and npm test may run here.');
});
