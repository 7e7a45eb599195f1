// The tour's script off its happy path. test/editor/whole-goal.test.mjs has the path itself.
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answerApproval } from '../../src/team/members/approvals';
import { OUTCOME_UNKNOWN } from '../../src/team/members/turns';
import { GOAL } from '../../tour/plan.mjs';
import { tourScript } from '../../tour/script.mjs';
import { scratchFolder, startRig } from '../support/rig.mjs';

function openSample(permissions, script = tourScript) {
  const root = scratchFolder();
  cpSync(new URL('../../tour/sample', import.meta.url), root, { recursive: true });
  return startRig({ root, script, settings: { permissions } });
}

/** Gives the goal, allows what `allows` says and refuses the rest, and returns the lead's last words. */
async function play(rig, allows) {
  await rig.goal(GOAL);
  for (;;) {
    await rig.until(({ working, approvals }) => working.size === 0 || approvals.size > 0);
    const [approval] = rig.team.state.approvals.values();
    if (!approval) return (await rig.ok('read_inbox', {}, { as: 'user' })).messages.at(-1).content;
    await rig.team.commit('user', (change) => answerApproval(change, approval.id, allows(approval)));
  }
}

test('with its commands refused it reports the work as unchecked, and checks it when asked again', async () => {
  const rig = await openSample('edit');
  const report = await play(rig, () => false);
  expect(report).toContain('`--json` is unchecked');
  expect(report).not.toContain('passed');
  const staffing = rig.requestsOf('lead').find(({ results }) => results[0]?.name === 'plan_team');
  expect(staffing.tools).toContain('team_create');
  expect(await play(rig, () => true)).toContain('`--json` is added and tested');
});

test('with an edit refused it reports what is not done, and nobody tries that edit again', async () => {
  const rig = await openSample('ask');
  const asked = [];
  const report = await play(rig, ({ subject }) => asked.push(subject) && !subject.includes('src/options.js'));
  expect(report).toContain('`--json` is not finished');
  expect(report).toContain('**Parse --json**: not done');
  expect(asked.filter((subject) => subject.includes('src/options.js'))).toHaveLength(1);
});

test('after edits with an unknown outcome it reads the files, and makes no change twice', async () => {
  const cutOff = (result) => (result.output.startsWith('Done:') ? { ...result, output: OUTCOME_UNKNOWN } : result);
  const rig = await openSample('auto', (seen) =>
    tourScript({ ...seen, messages: seen.messages.map((one) => ({ ...one, results: one.results?.map(cutOff) })) }),
  );
  expect(await play(rig)).toContain('`--json` is added and tested');
  const calls = rig
    .requestsOf('formatter')
    .at(-1)
    .allResults.map(({ name }) => name);
  expect(calls.slice(0, 6).join()).toBe('read_file,edit_file,write_file,read_file,read_file,send_message');
});

test('in another project it says that it is a script, and staffs nobody', async () => {
  const rig = await startRig({ script: tourScript });
  expect(await play(rig)).toContain("I am a script, and this is not the tour's sample project.");
  expect(rig.team.state.roster).toHaveLength(1);
});
