import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { bundleForHost } from '../../../scripts/build.mjs';
import { endWithTest } from '../../support/processes.mjs';
import { makeUser, processesWith } from './rig.mjs';

const SOON = { timeout: 20_000 };

/** A command that starts a daemon with a session of its own, and then waits. `running` lists the daemon. */
function daemon(prefix = '') {
  const seconds = `600.${randomInt(1e9)}`;
  return {
    command: `(${prefix} setsid sleep ${seconds} >/dev/null 2>&1 &); sleep 600`,
    running: () => processesWith(`sleep\0${seconds}\0`),
  };
}

async function started(runner, { command, running }, options) {
  const stop = new AbortController();
  const { done } = runner.start(command, { signal: stop.signal, ...options });
  await expect.poll(running, SOON).toHaveLength(1);
  return { done, stop: () => (stop.abort(), done) };
}

test('outside the sandbox, a daemon outlives its command', async () => {
  const one = daemon();
  await (await started((await makeUser()).outside, one)).stop();
  expect(one.running()).toHaveLength(1);
  endWithTest(Number(one.running()[0]));
});

test('stopping a command or its timeout ends its daemons and no other command, and closing ends all', async () => {
  const ann = (await makeUser()).open();
  const [kept, stopped, late, bare] = [daemon(), daemon(), daemon(), daemon('env -i')];
  const background = await started(ann, kept);

  expect((await (await started(ann, stopped)).stop()).report).toBe('[stopped before it finished]');
  expect((await (await started(ann, late, { timeoutMs: 1500 })).done).timedOut).toBe(true);
  await expect.poll(() => [stopped, late, kept].map(({ running }) => running().length), SOON).toEqual([0, 0, 1]);

  // Nothing says whose this one is, so it ends with the last command.
  await (await started(ann, bare)).stop();
  await background.stop();
  await expect.poll(() => [...bare.running(), ...kept.running()], SOON).toEqual([]);

  const scratch = dirname((await ann.run('echo $TMPDIR')).report.split('\n')[0]);
  const last = await started(ann, kept);
  await ann.close();
  expect((await last.done).report).toBe('[killed by the end of the sandbox: it was closed]');
  await expect.poll(() => [...kept.running(), ...processesWith(scratch)], SOON).toEqual([]);
  expect(existsSync(scratch)).toBe(false);
});

test('a command that kills the runner, and a member that becomes read-only, get a new sandbox', async () => {
  const ann = (await makeUser()).open();
  expect((await ann.run('kill -9 $PPID; sleep 600')).report).toContain('one of its own processes was killed');
  const writer = daemon();
  const { done } = await started(ann, writer);

  ann.policy.writable = false;
  expect((await ann.run('touch a.txt')).succeeded).toBe(false);
  expect((await done).report).toContain('its rules have changed');
  await expect.poll(writer.running, SOON).toEqual([]);
});

test('a killed editor leaves no process and no temporary folder', async () => {
  const { top, worktree, around } = await makeUser();
  const one = daemon();
  const editor = join(top, 'editor.js');
  const contents = `
    import { LastingSandbox } from './src/sandbox/lasting-sandbox';
    const [around, worktree, command] = JSON.parse(process.argv[2]);
    new LastingSandbox({ ...around, worktreeFolder: () => worktree + '/..', ownFolders: async () => [] }, () => ({ worktree, writable: true, caches: 'members' }))
      .start(command, { cwd: worktree, signal: new AbortController().signal, onOutput: console.log });`;
  await bundleForHost('', editor, { entryPoints: undefined, stdin: { contents, resolveDir: process.cwd() } });
  const child = spawn(process.execPath, [editor, JSON.stringify([around, worktree, `echo $TMPDIR; ${one.command}`])]);
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  await expect.poll(() => one.running().length === 1 && output !== '', SOON).toBe(true);
  const scratch = dirname(output.trim());
  expect(processesWith(scratch).length).toBeGreaterThan(2);

  child.kill('SIGKILL');
  await expect.poll(() => [...one.running(), ...processesWith(scratch)], SOON).toEqual([]);
  expect(existsSync(scratch)).toBe(false);
});
