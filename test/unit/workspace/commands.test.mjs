import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { startCommand } from '../../../src/workspace/command';
import { bash } from '../../../src/platform/shells';
import { eventually, startWorker, survivors } from './worker.mjs';

/** Starts a child, one that ignores SIGTERM, and on Linux one in a process group of its own. Lists them in `pids`. */
const FAMILY = [
  'sleep 300 & a=$!',
  '(trap "" TERM; exec sleep 300) >/dev/null 2>&1 & b=$!',
  `${process.platform === 'linux' ? 'set -m; ' : ''}sleep 300 & c=$!`,
  'echo $$ $a $b $c > list; mv list pids',
].join('; ');

async function familyOf(worker) {
  await eventually(() => worker.has('pids')).toBe(true);
  return worker.read('pids').trim().split(' ');
}

const run = (worker, command, more) => worker.use('run_command', { command, ...more });
const inBackground = async (worker, command) =>
  JSON.parse(await run(worker, command, { run_in_background: true })).jobId;

test('a command gives its output in order and how it ended, with no input and no colours', async () => {
  const worker = await startWorker();
  expect(await run(worker, `echo 1; echo 2 >&2; cat; printf '\\033[31m3\\033[0m'; exit 7`)).toBe(
    '1\n2\n3\n[exit code 7]',
  );
  expect(await run(worker, 'kill -KILL $$')).toBe('[killed by SIGKILL]');
  expect(await run(worker, '--version')).toMatch(/not found\n\[exit code 127]$/);
  expect(await run(worker, 'sleep 0 & wait')).toBe('[exit code 0]');
});

test("the editor's own variables do not reach a command", async () => {
  vi.stubEnv('ELECTRON_RUN_AS_NODE', '1');
  const output = await run(await startWorker(), 'echo "<$ELECTRON_RUN_AS_NODE>"').finally(vi.unstubAllEnvs);
  expect(output).toBe('<>\n[exit code 0]');
});

test('long output is cut in the middle, with a note', async () => {
  const output = await run(await startWorker(), `echo start; yes 123456789 | head -n 500000; echo end`);
  expect(output).toMatch(
    /^\[Read or search more of it in .+]\nstart\n[\d\n]+\[4970010 characters were cut here.][\d\n]+end\n\[exit code 0]$/,
  );
});

test('a command that cannot be started says why', async () => {
  const worker = await startWorker({ permissions: 'ask', cwd: 'app', files: { 'app/a': '' } });
  expect(await run(worker, `echo ${'x'.repeat(40_000)}`)).toMatch(/^LIMIT: .*Write it to a file/);
  expect(await run(worker, 'echo \0')).toContain('null character');
  rmSync(worker.path('app'), { recursive: true });
  expect(await run(worker, 'true')).toContain('"app" is not a folder');

  const shell = { ...bash, program: worker.path('no-shell') };
  const { done } = startCommand(shell, 'true', { cwd: worker.root, signal: new AbortController().signal });
  await expect(done).rejects.toThrow('install bash');
});

test('a timeout ends a command, even one that ignores SIGTERM', async () => {
  const output = await run(await startWorker(), 'trap "" TERM; sleep 300', { timeout_ms: 300 });
  expect(output).toBe('[timed out after 300 ms]');
});

test('what a command leaves running ends with it', async () => {
  const worker = await startWorker();
  expect(await run(worker, FAMILY)).toMatch(/\[exit code 0]$/);
  const pids = await familyOf(worker);
  await eventually(() => survivors(pids)).toEqual([]);
});

const skipGrace = (ms, signal) =>
  new Promise((resolve, reject) => (ms === 10_000 ? resolve() : signal.addEventListener('abort', reject)));

test.each([
  ['an interrupt', false, ({ rig }) => rig.ok('interrupt_agent', { target: 'ann' })],
  ['stopping its member', false, ({ rig }) => rig.ok('process_shutdown_approved', { agent_name: 'ann' })],
  ['stopping its member', true, ({ rig }) => rig.ok('process_shutdown_approved', { agent_name: 'ann' })],
  ['a shutdown', false, ({ rig }) => rig.ok('team_shutdown')],
  ['a shutdown', true, ({ rig }) => rig.ok('team_shutdown')],
  ['closing the window', false, ({ rig }) => rig.teams.close()],
  ['closing the window', true, ({ rig }) => rig.teams.close()],
  ['job_kill', true, (worker) => worker.use('job_kill', { job_id: 'job-1' })],
])('no process is left after %s (in the background: %s)', async (_, run_in_background, end) => {
  const worker = await startWorker({ sleep: skipGrace });
  await worker.order('run_command', { command: `${FAMILY}; wait`, run_in_background });
  const pids = await familyOf(worker);
  expect(survivors(pids)).toEqual(pids);
  if (run_in_background) await worker.rig.rest();

  await end(worker);

  await eventually(() => survivors(pids)).toEqual([]);
});

test('a background command is a job: its output can be read while it runs, and its end wakes its owner', async () => {
  const worker = await startWorker();
  const job_id = await inBackground(worker, 'mkfifo gate; echo ready; cat gate; exit 3');
  const output = () => worker.rig.ok('job_output', { job_id });
  await eventually(output).toEqual({ status: 'running', output: 'ready\n' });

  await run(worker, 'echo go > gate');
  await worker.rig.until(({ runningJobs, working }) => runningJobs.size + working.size === 0);

  expect(await output()).toEqual({ status: 'failed', output: 'ready\ngo\n[exit code 3]' });
  const { allMail } = worker.rig.requestsOf('ann').at(-1);
  expect(allMail.filter(({ content }) => content.includes('[exit code 3]'))).toHaveLength(1);
});

test('a killed job keeps what it had printed', async () => {
  const worker = await startWorker();
  const job_id = await inBackground(worker, 'echo ready; sleep 300');
  await eventually(() => worker.rig.ok('job_output', { job_id })).toMatchObject({ output: 'ready\n' });
  expect(await worker.use('job_kill', { job_id })).toBe('{"status":"killed"}');
  expect(await worker.use('job_output', { job_id })).toMatch(/"killed".*ready.*stopped by ann/);
});

test('commands that a restart cuts off have an unknown outcome, and are not run again', async () => {
  const first = await startWorker({ settings: { resume: 'always' } });
  const job_id = await inBackground(first, 'echo job >> log; sleep 300');
  await eventually(() => first.has('log')).toBe(true);
  await first.order('run_command', { command: 'echo call >> log; sleep 300' });
  await eventually(() => first.read('log')).toBe('job\ncall\n');

  const worker = await first.restart();
  await worker.rig.rest();

  expect(worker.outputs()[1]).toMatch(/^Outcome unknown/);
  expect(await worker.use('job_output', { job_id })).toMatch(/"failed".*Outcome unknown/);
  expect(worker.read('log')).toBe('job\ncall\n');
});
