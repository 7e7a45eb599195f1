// 2,000 tool rounds on a small context, with provider faults and restarts at seeded points.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ModelError } from '../../src/models/port';
import { resume } from '../../src/team/budget';
import { modelInfo } from '../support/engine.mjs';
import { startRig } from '../support/rig.mjs';
import { call, usage } from '../support/script.mjs';
import { seeded } from '../stress/random.mjs';

const SEEDS = (process.env.CRASH_SEEDS ?? '1').split(',').map(Number);
const MEMBERS = ['ann', 'bob', 'cy', 'di'];
const [TASKS, STEPS] = [20, 100];
const ADVERTISED_BYTES = 60_000;
const TRUE_BYTES = 0.6 * ADVERTISED_BYTES;
const STALL_MS = 300_000;
const FAULTS = ['rate-limit', 'unreachable', 'other', 'quota', 'stall', 'restart'];

const textOf = ({ messages }) =>
  messages.flatMap(({ text, results }) => results?.map(({ output }) => output) ?? text).join('\n');
const stepsIn = (text) => [...text.matchAll(/(?:Done: \w+|NOT_ALLOWED:|Reached) (task-\d+)\/(\d+)/g)];

/** It knows only what the request holds, so whatever a compaction loses shows as a step done twice or a task left open. */
function work(seen) {
  const text = textOf(seen);
  if (seen.tools.length === 0)
    return `Notes. ${stepsIn(text)
      .slice(-1)
      .map(([, task, step]) => `Reached ${task}/${step}`)}`;
  const [, task_id, revision] =
    [...text.matchAll(/(task-\d+) (?:is yours.*?|\(in_progress, )revision (\d+)/g)].at(-1) ?? [];
  if (!task_id || text.includes(`{"task":{"id":"${task_id}"`)) return 'Done.';
  const step = Math.max(0, ...stepsIn(text).map(([, task, done]) => (task === task_id ? Number(done) : 0))) + 1;
  if (step > STEPS)
    return call('team_task_update', { task_id, expected_revision: Number(revision), action: 'complete' });
  const recipient = MEMBERS[(MEMBERS.indexOf(seen.member) + 1) % MEMBERS.length];
  return [
    call('write_file', { path: `${task_id}/${step}`, content: 'x'.repeat(300) }),
    ...(step % 7 === 0 ? [call('read_file', { path: 'big' })] : []),
    ...(step % 10 === 0 ? [call('send_message', { recipient, content: `At ${step}.`, delivery: 'quiet' })] : []),
  ];
}

test.for(SEEDS)('a long run finishes its tasks with every request valid (seed %i)', async (seed, t) => {
  const random = seeded(seed).below;
  const met = Object.fromEntries([...FAULTS, 'overflow', 'notes'].map((kind) => [kind, 0]));
  const hasJustFailed = new Set();
  let [largest, requests] = [0, 0];
  let stall, restart;

  function script(seen) {
    rig.requests.length = 0;
    requests++;
    largest = Math.max(largest, seen.bytes);
    const isUnlucky = random(25) === 0 && !hasJustFailed.has(seen.member);
    const fault = seen.bytes > TRUE_BYTES ? 'overflow' : isUnlucky && FAULTS[random(FAULTS.length)];
    if (!fault) {
      hasJustFailed.delete(seen.member);
      if (seen.tools.length === 0) met.notes++;
      return [work(seen), usage(Math.ceil(seen.bytes / 3), 100)].flat();
    }
    hasJustFailed.add(seen.member);
    met[fault]++;
    if (fault === 'stall') stall();
    else if (fault === 'restart') restart();
    else throw new ModelError(fault, 'injected');
    return new Promise(() => {});
  }
  /** Waits pass at once. The newest watch for a stall is that of the request which is being made. */
  const sleep = (ms) => new Promise((wake) => (ms === STALL_MS ? (stall = wake) : setImmediate(wake)));

  let rig = await startRig({
    script,
    sleep,
    files: { big: `${'y'.repeat(79)}\n`.repeat(50) },
    models: [modelInfo('test/small', { maxInputTokens: ADVERTISED_BYTES / 3 })],
    settings: { budget: { requests: 10_000 }, stallTimeoutMs: STALL_MS },
  });
  await rig.ok('team_create', { team_name: 'crew' });
  for (let n = 0; n < TASKS; n++) await rig.ok('team_task_create', { subject: 'count', owner: 'anyone' });
  let restarts = 0;
  let wanted = new Promise((resolve) => (restart = () => resolve('restart')));
  for (const name of MEMBERS) await rig.ok('spawn_teammate', { name });
  while (rig.team.state.working.size > 0) {
    const stopped = rig.until(({ pause, working }) => pause || working.size === 0);
    if ((await Promise.race([wanted, stopped])) === 'restart') {
      rig = await rig.restart();
      restarts++;
      wanted = new Promise((resolve) => (restart = () => resolve('restart')));
    }
    await rig.team.commit('user', (change) => resume(change, rig.settings.budget));
  }

  const { tasks, members, budget } = rig.team.state;
  const entries = MEMBERS.flatMap((name) => members.get(name).transcript);
  const replies = entries.filter(({ calls }) => calls?.length > 0);
  const delivered = entries.flatMap(({ messages = [] }) => messages);
  const doubts = entries.filter(({ output }) => /^(Outcome unknown|NOT_ALLOWED)/.test(output)).length;
  await t.annotate(JSON.stringify({ rounds: replies.length, requests, restarts, ...met }));

  expect([...tasks.values()].map(({ status }) => status)).toEqual(Array(TASKS).fill('completed'));
  for (const id of tasks.keys()) expect(readdirSync(join(rig.root, id)).filter(Number)).toHaveLength(STEPS);
  expect(replies.length).toBeGreaterThanOrEqual(2000);
  expect(replies.length).toBeLessThanOrEqual(TASKS * (STEPS + 1) + doubts);
  expect(new Set(delivered).size).toBe(delivered.length);
  expect(largest).toBeLessThanOrEqual(ADVERTISED_BYTES);
  expect(Object.keys(met).filter((kind) => met[kind] === 0)).toEqual([]);
  // A request that is counted as a window closes may never go out.
  expect(budget.used.requests - requests).toBeGreaterThanOrEqual(0);
  expect(budget.used.requests - requests).toBeLessThanOrEqual(restarts * MEMBERS.length);
});
