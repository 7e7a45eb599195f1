import { expect, test } from 'vitest';
import { call } from '../../support/script.mjs';
import { annCalls, contents } from '../../support/stage.mjs';

/** Ann has started `command` as job-1, and has ended her turn without a word. */
async function annRuns(command) {
  const stage = await annCalls(call('run_command', { command, run_in_background: true }), {
    settings: { permissions: 'auto' },
  });
  expect((await stage.say('ann', '')).results[0].value).toEqual({ jobId: 'job-1' });
  return stage;
}

test("a command's end wakes its owner once, with its output, and no reminder comes meanwhile", async () => {
  const stage = await annRuns('until [ -e go ]; do sleep 0.05; done; echo built');
  await stage.send('lead', 'bob', 'release it');
  await stage.say('bob', call('write_file', { path: 'go', content: '' }));
  expect(contents((await stage.say('ann', 'It builds.')).mail)).toEqual([
    expect.stringMatching(/job-1.*completed.*built/s),
  ]);
  expect([stage.member('ann').status, contents(stage.inbox('lead'))]).toEqual(['idle', ['It builds.']]);
});

test('a running command is progress for wait_agent, and its owner hears when the lead kills it', async () => {
  const stage = await annRuns('sleep 600');
  await stage.ok('wait_agent');
  void stage.elapse(30_000);
  expect(await stage.ok('wait_agent')).toMatchObject({ timedOut: true, noProgress: false });
  expect(await stage.ok('job_kill', { job_id: 'job-1' })).toEqual({ status: 'killed' });
  expect((await stage.asked('ann')).mail[0].content).toContain('killed');
});

test('a command that a restart cut off is reported as outcome unknown once the team is resumed', async () => {
  const stage = await (await annRuns('sleep 600')).restart();
  expect([stage.team.state.pause, stage.member('ann').status]).toEqual([{ cause: 'restart' }, 'idle']);
  await stage.resume();
  expect((await stage.asked('ann')).mail[0].content).toContain('Outcome unknown');
});
