import { describe, expect, test } from 'vitest';
import { parseAttempts } from '../../../src/app/user-actions/attempts';
import { raiseBudget } from '../../../src/app/user-actions/answers';
import { ModelError } from '../../../src/models/port';
import { attempting, changesIn, preferring } from '../../support/attempts.mjs';
import { modelInfo } from '../../support/engine.mjs';
import { filesOf, initRepository } from '../../support/repository.mjs';
import { scratchFolder, startRig } from '../../support/rig.mjs';
import { call } from '../../support/script.mjs';
import { read, run, write } from '../merging/workshop.mjs';
import { answering, breaking, GOAL, never, startAttempts } from './attempting.mjs';

const textOf = ({ messages }) => messages.map(({ text, results }) => text ?? JSON.stringify(results)).join('\n');
const models = ['maker/alpha', 'maker/beta'].map((ref) => modelInfo(ref));
const onTwoModels = { models, wishes: [{ model: 'alpha' }, { model: 'beta' }] };

test('each works alone, a judge that knows no author picks among those that pass, and only that one is merged', async () => {
  const signed = attempting([write('answer.txt', 'fair, by attempt-1\n'), write('extra.txt', 'x\n')]);
  const mending = attempting([write('answer.txt', 'good\n'), write('bad', 'x\n')], run('rm bad'));
  const judge = (seen) =>
    seen.step > 0
      ? preferring('good')(seen)
      : changesIn(seen).map(({ tree }) =>
          run(`git read-tree --reset -u ${tree}; head -c 4 answer.txt; git log --all --format=%B`),
        );
  const wishes = [{ model: 'alpha' }, { model: 'beta' }, {}];
  const rig = await startAttempts([signed, mending, breaking], { models, wishes, others: { judge } });
  const report = await rig.finished();

  expect(rig.views()).toMatchObject([
    { status: 'not-chosen', model: 'maker/alpha', verdict: { outcome: 'passed' }, assessment: 'It misses a case.' },
    { status: 'chosen', model: 'maker/beta', assessment: 'It does it all.', spend: { requests: 4 } },
    { status: 'dropped', reason: expect.stringContaining('sent back 3 times. The check failed'), hasChange: true },
  ]);
  expect([await rig.changed(), rig.inResult('answer.txt')]).toEqual([['answer.txt'], 'good']);
  expect(rig.state.finalCheck.verdict.outcome).toBe('passed');
  expect(report).toMatch(/attempt-2 is merged[^]*attempt-3\*\* on `maker\/alpha`, 6 requests[^]*What attempt-2 did/);
  expect(Object.keys(filesOf(rig.root))).toEqual(['a.txt']);

  expect(rig.askers()).toEqual(['attempt-1', 'attempt-2', 'attempt-3', 'muster.judge-1']);
  const own = rig.requestsOf('attempt-2').at(-1);
  expect(textOf(own)).not.toMatch(/attempt-[13]|task-[13]/);
  expect(own.tools.filter((name) => /message|team_|subagent|assign|todos/.test(name))).toEqual(['team_task_update']);
  const judged = rig.requestsOf('muster.judge-1').at(-1);
  expect(changesIn(judged)).toHaveLength(2);
  expect(judged.results.map(({ output }) => output.slice(0, 4)).sort()).toEqual(['fair', 'good']);
  expect(textOf(judged)).toContain(GOAL);
  expect(textOf(judged)).not.toMatch(/attempt-\d|task-\d|alpha|beta/);
});

describe('no judge is asked', () => {
  test('if the others give up or change nothing', async () => {
    const givingUp = ({ step }) =>
      step > 0 ? 'No.' : call('team_task_update', { task_id: 'task-1', expected_revision: 2, action: 'release' });
    const rig = await startAttempts([givingUp, attempting([]), answering('good')]);
    expect(await rig.finished()).toMatch(/only attempt left[^]*gave up[^]*changed no file/);
    expect(rig.askers()).toEqual(['attempt-1', 'attempt-2', 'attempt-3']);
    expect(rig.inResult('answer.txt')).toBe('good');
  });

  test('if all made the same change, also one that never completes its task', async () => {
    const silent = ({ step }) => (step === 0 ? write('answer.txt', 'same\n') : 'I am done.');
    const rig = await startAttempts([silent, answering('same')]);
    expect(await rig.finished()).toContain('made the same change');
    expect(rig.views().map(({ verdict }) => verdict.outcome)).toEqual(['passed', 'passed']);
  });
});

test('without a verdict, the smallest change is merged, and the report says so', async () => {
  const rig = await startAttempts([answering('a long answer'), answering('short')], { others: { judge: () => 'Hm.' } });
  expect(await rig.finished()).toMatch(/not compared\. It gave no verdict/);
  expect(rig.inResult('answer.txt')).toBe('short');
});

describe('one attempt does not hold the others', () => {
  const failing = (error) => () => Promise.reject(error);

  test.each([
    ['whose quota is spent', failing(new ModelError('quota', 'no credit')), /quota for maker\/alpha is spent/],
    ['that is caught in a loop', () => read('a.txt'), /caught in a loop/],
  ])('%s', async (_, script, reason) => {
    const rig = await startAttempts([script, answering('good')], onTwoModels);
    expect(await rig.finished()).toMatch(reason);
    expect([rig.statuses(), rig.askers()]).toEqual([
      ['dropped', 'chosen'],
      ['attempt-1', 'attempt-2'],
    ]);
  });

  test('that takes no step for 20 minutes', async () => {
    const sleep = (ms) => (ms === 20 * 60_000 ? Promise.resolve() : never());
    const rig = await startAttempts([never, answering('good')], { sleep });
    expect(await rig.finished()).toContain('did nothing for 20 minutes');
  });

  test('that would use up the budget', async () => {
    let passed;
    const hasPassed = new Promise((resolve) => (passed = resolve));
    const busy = ({ step }) => hasPassed.then(() => write('n.txt', `${step}`));
    const rig = await startAttempts([busy, answering('good')], { settings: { budget: { requests: 10 } } });
    await rig.until(() => rig.statuses()[1] === 'passed').then(passed);
    expect(await rig.finished()).toContain('the budget ran low');
  });

  test('but a model that all of them share pauses the team', async () => {
    const rig = await startAttempts([failing(new ModelError('quota', 'no credit')), never]);
    await rig.until(({ pause }) => pause);
    expect([rig.state.pause.cause, rig.statuses()]).toEqual(['model', ['working', 'working']]);
  });
});

test('an attempt that has left a server running is woken after 20 minutes, and its work counts', async () => {
  const server = call('run_command', { command: 'sleep 600', run_in_background: true });
  const serving = ({ step }) => (step === 0 ? [write('answer.txt', 'good\n'), server] : 'It is done.');
  const sleep = (ms) => (ms === 20 * 60_000 ? Promise.resolve() : never());
  const rig = await startAttempts([serving, attempting([])], { sleep });
  expect(await rig.finished()).toContain('attempt-1 is merged');
  expect([rig.inResult('answer.txt'), rig.state.jobs.get('job-1').status]).toEqual(['good', 'killed']);
});

test('the budget is for all attempts together, and they go on once it is raised', async () => {
  const rig = await startAttempts([answering('good'), answering('good')], { settings: { budget: { requests: 2 } } });
  await rig.until(({ pause }) => pause);
  expect([rig.state.pause.cause, rig.requests.length]).toEqual(['budget', 2]);
  await raiseBudget(rig.team);
  await rig.finished();
  expect(rig.inResult('answer.txt')).toBe('good');
});

test('what the user writes meanwhile reaches every attempt, one that has passed too, and the judge', async () => {
  let written;
  const isWritten = new Promise((resolve) => (written = resolve));
  const slow = (seen) => isWritten.then(() => answering('fair')(seen));
  const quick = attempting(write('answer.txt', 'first\n'), write('answer.txt', 'good\n'));
  const rig = await startAttempts([slow, quick]);
  await rig.until(() => rig.statuses()[1] === 'passed');
  await rig.goal('End it with a new line.').then(written);
  await rig.finished();
  expect(rig.askers()).toEqual(['attempt-1', 'attempt-2', 'muster.judge-1']);
  for (const name of rig.askers()) expect(textOf(rig.requestsOf(name).at(-1)), name).toContain('with a new line');
  expect(rig.inResult('answer.txt')).toBe('good');
});

test('what an attempt changes after it has handed in its work is not merged', async () => {
  let ended;
  const hasEnded = new Promise((resolve) => (ended = resolve));
  const late = ({ step }) =>
    [
      write('answer.txt', 'fair\n'),
      call('team_task_update', { task_id: 'task-1', expected_revision: 2, action: 'complete' }),
      write('late.txt', 'x\n'),
    ][step] ?? 'Done.';
  const rig = await startAttempts([late, (seen) => hasEnded.then(() => answering('good')(seen))]);
  await rig.until(({ tasks }) => tasks.has('task-3')).then(ended);
  await rig.finished();
  expect(await rig.changed()).toEqual(['answer.txt']);
});

test('a later goal goes to the lead, which is told of the attempts', async () => {
  const rig = await startAttempts([answering('good'), attempting([])], { others: { lead: () => 'It says good.' } });
  await rig.finished();
  await rig.goal('What does it say?');
  expect(await rig.finished()).toBe('It says good.');
  expect(textOf(rig.requestsOf('lead')[0])).toMatch(/Add the answer.*That of attempt-1, task-1, was chosen/);
});

describe('a request for attempts', () => {
  test.each([
    ['outside a repository', { isPlain: true }, { attempts: 2 }, /not in a git repository/],
    ['with shared isolation', { settings: { isolation: 'shared' } }, { attempts: 2 }, /muster.isolation is "shared"/],
    ['for one', {}, { attempts: 1 }, /2 to 4 attempts, not 1/],
    ['for five', {}, { attempts: 5 }, /2 to 4 attempts, not 5/],
    ['on a model that is not there', {}, { attempts: [{}, { model: 'nope' }] }, /No model matches "nope"/],
    ['with a template', {}, { attempts: 2, template: 'debug' }, /cannot use a template/],
  ])('is refused %s, and leaves no team', async (_, { isPlain, settings }, request, message) => {
    const root = scratchFolder({ 'a.txt': 'a\n' });
    const rig = await startRig({ root: isPlain ? root : initRepository(root), settings });
    await expect(rig.goal(GOAL, request)).rejects.toThrow(message);
    expect(rig.teams.all()).toEqual([]);
  });

  test('names a number, or models and agents', async () => {
    const { muster } = await startRig({ hosts: () => [['codex', {}]] });
    expect(parseAttempts(muster, '3')).toBe(3);
    expect(parseAttempts(muster, 'ollama/qwen:7b, Codex,codex:gpt:x')).toEqual([
      { model: 'ollama/qwen:7b' },
      { host: 'codex' },
      { host: 'codex', model: 'gpt:x' },
    ]);
    for (const wrong of ['', 'three', 'a,', '2.5', 'a,b,c,d,e'])
      expect(() => parseAttempts(muster, wrong)).toThrow(/attempts/);
  });
});
