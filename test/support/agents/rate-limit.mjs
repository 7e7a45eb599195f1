// A provider that refuses every request with a 429, until the user resumes the team.
import { expect } from 'vitest';
import { resume } from '../../../src/team/budget';
import { httpError } from './model-server.mjs';

/**
 * `provoke` makes ann's agent send a request. This resolves once the limit has paused the team, with ann's turn kept.
 * The default `words` do not mention a limit, so a driver must rely on the HTTP status or on how its CLI reports that
 * status.
 */
export async function hitLimit(rig, provoke, words = 'Not so fast.') {
  const { script } = rig.model;
  rig.model.script = () => Promise.reject(httpError(429, words));
  await provoke();
  await expect.poll(() => rig.team.state.pause ?? rig.view('ann').error).toBeDefined();
  expect(rig.view('ann').error).toBeUndefined();
  const { pause, working, members } = rig.team.state;
  expect(pause).toMatchObject({ cause: 'model', detail: expect.stringContaining('ann has reached a limit') });
  expect(working.has(members.get('ann'))).toBe(true);
  rig.model.script = script;
}

export const resumeTeam = (rig) => rig.team.commit('user', (change) => resume(change, Infinity));

/** Matches the mail that an agent gets when the team is resumed. */
export const GO_ON = expect.stringContaining('A limit of your provider');
